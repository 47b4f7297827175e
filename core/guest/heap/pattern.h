#pragma once

#include "core/guest/heap/terms.h"

#include <cstddef>
#include <numeric>

namespace sleuth::heap {

/// Sixteen bytes, to be repeated from a block's start in both directions.
using Pattern = std::array<std::uint64_t, 2>;

/// The allocator is never told a dtype, so each pattern serves as many as it can. `noise` is any number of the
/// block's own. Not for `Fill::Random` and `Fill::Tagged`.
[[nodiscard]] constexpr Pattern patternOf(Fill fill, std::size_t blockBytes, std::uint64_t noise) {
    const auto repeated = [](std::uint64_t value, std::size_t bytes) {
        for (; bytes < sizeof value; bytes *= 2)
            value |= value << (8 * bytes);
        return Pattern{value, value};
    };
    constexpr std::uint64_t lastDigits = 0x0003'001F'001F'001F;
    switch (fill) {
    case Fill::NearOne:
        // Neighbours lie on either side of 1: about 0.8 and 1.3 as float64, 0.8 and 1.8 as float32.
        return {0x3FE8'3F40'3F40'3F40 ^ (noise & lastDigits), 0x3FF4'3F40'3F40'3F40 ^ (noise >> 8 & lastDigits)};
    case Fill::DoublesBelowOne:
        return repeated(0x3FE8, 2);
    case Fill::AboveOne:
        return repeated(0x3FF4, 2);
    case Fill::Ones:
        return repeated(1, std::gcd(blockBytes, sizeof(std::uint64_t)));
    case Fill::Ones32:
        return repeated(1, 4);
    case Fill::Ones16:
        return repeated(1, 2);
    default:
        return repeated(static_cast<std::uint8_t>(fill), 1);
    }
}

} // namespace sleuth::heap
