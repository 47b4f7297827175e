#pragma once

#include "core/model/cause.h"

#include <cstdint>
#include <optional>

namespace sleuth {

/// How a cell is drawn. The greater is the worse, and wins where cells share a pixel.
enum class Shade : std::uint8_t {
    Gap,
    NotStored,
    NoFinding,
    Same,
    Defined,
    FirstStep,
    LastStep = FirstStep + 199,
    Opaque,
    Noted,
    MildestCause,
    WorstCause = MildestCause + allCauses.size() - 1,
    Differs,
    Undefined,
    BelowRange,
    AboveRange,
    MinusInfinity,
    PlusInfinity,
    NotANumber,
};

[[nodiscard]] Shade shadeOf(Cause cause);
[[nodiscard]] std::optional<Cause> causeOf(Shade shade);

[[nodiscard]] constexpr bool isStep(Shade shade) {
    return shade >= Shade::FirstStep && shade <= Shade::LastStep;
}

/// Turns numbers into shades.
struct Scale {
    enum class Kind {
        Linear,
        /// Centred on zero. Its steps are ordered by distance from zero, so that either extreme wins a pixel.
        Signed,
        Logarithmic,
    };

    Kind kind = Kind::Linear;
    double low = 0;
    double high = 1;

    /// Signed if it holds negative numbers, else linear; never of zero width.
    [[nodiscard]] static Scale spanning(double low, double high);

    [[nodiscard]] Shade shadeOf(double value) const;
    /// Where a step lies on the colour bar, from 0 at `low` to 1 at `high`.
    [[nodiscard]] double placeOf(Shade step) const;

    bool operator==(const Scale&) const = default;
};

} // namespace sleuth
