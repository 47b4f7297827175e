#include "core/present/words/numbers.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace sleuth {

double partOf(std::complex<double> value, ComplexPart part) {
    if (std::isnan(value.real()) || std::isnan(value.imag()))
        return std::numeric_limits<double>::quiet_NaN();
    switch (part) {
    case ComplexPart::Imaginary:
        return value.imag();
    case ComplexPart::Magnitude:
        return std::abs(value);
    case ComplexPart::Phase:
        return std::arg(value);
    case ComplexPart::Real:
        break;
    }
    return value.real();
}

std::string timeLeftText(double seconds) {
    if (seconds < 1)
        return "";
    return seconds < 100 ? fmt::format(", about {:.0f} s left", seconds)
                         : fmt::format(", about {:.0f} min left", seconds / 60);
}

} // namespace sleuth
