#pragma once

#include "core/tensor/dtype.h"

namespace sleuth {

enum class Metric {
    Bits,     ///< How many bits differ.
    Absolute, ///< |other - reference|
    Relative, ///< |other - reference| / |reference|, so infinite where only the reference is zero.
    Ulp,      ///< How many representable numbers apart; for a complex number, in the worse part.
};

/// Zero for equal bits, even those of a NaN. Else NaN if either is one, or if the type holds no numbers.
[[nodiscard]] double distance(Metric metric, const DType& dtype, std::span<const std::byte> reference,
                              std::span<const std::byte> other);

} // namespace sleuth
