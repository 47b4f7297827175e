#include "core/view/summary.h"

#include <cmath>

namespace sleuth {

Census takeCensus(const TensorValue& value) {
    const Bytes bytes = value.values.bytes.read();
    const DType& dtype = value.dtype();
    Census census;
    if (dtype.epsilon() == 0)
        return census;
    for (std::size_t offset = 0; offset < bytes.view.size(); offset += dtype.bytes()) {
        const std::complex<double> number = dtype.decode(bytes.view.subspan(offset, dtype.bytes())).value_or(1);
        if (std::isnan(number.real()) || std::isnan(number.imag()))
            ++census.nans;
        else if (std::isinf(number.real()) || std::isinf(number.imag()))
            ++census.infinities;
    }
    return census;
}

std::string typeText(const TensorValue& value) {
    return value.dtype().name() + " " + shapeText(value.shape) + (value.isSparse() ? " " + value.layout : "");
}

std::string howCaptured(const Capture& capture) {
    if (capture.takenAtEnd())
        return capture.role == Role::Leftover ? "left at the end" : "a module's state at the end";
    std::string verb = capture.role == Role::Printed ? "printed" : capture.role == Role::Saved ? "saved" : "probed";
    return capture.at.known() ? verb + " at " + describe(capture.at) : verb;
}

Shade worstShade(const CaptureReport& report) {
    if (!report.findings.empty())
        return shadeOf(report.findings.front().cause);
    return report.noted.empty() ? Shade::NoFinding : Shade::Noted;
}

} // namespace sleuth
