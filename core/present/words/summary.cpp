#include "core/present/words/summary.h"

#include "core/tensor/non_finite.h"

namespace sleuth {

Census takeCensus(const TensorValue& value) {
    // Without the indices of a sparse tensor, which may be garbage or repeat.
    const NonFiniteElements found = findNonFinite({.shape = value.values.shape, .values = value.values});
    return {found.nan.count(), found.infinite.count()};
}

std::string howCaptured(const Capture& capture) {
    const std::string process = capture.worker == 0 ? "" : " by " + processOf(capture);
    if (capture.takenAtEnd())
        return (capture.role == Role::Leftover ? "left at the end" : "a module's state at the end") + process;
    std::string verb = capture.role == Role::Printed ? "printed" : capture.role == Role::Saved ? "saved" : "probed";
    return (capture.at.known() ? verb + " at " + describe(capture.at) : verb) + process;
}

Shade worstShade(const CaptureReport& report) {
    if (!report.findings.empty())
        return shadeOf(report.findings.front().cause);
    if (report.noted.empty())
        return Shade::NoFinding;
    return differsHarmlessly(report) ? Shade::Noted : shadeOf(Cause::NonFinite);
}

} // namespace sleuth
