#pragma once

#include "core/tensor/tensor_value.h"

#include <vector>

namespace sleuth {

struct BitField {
    std::string name;
    /// Bit 0 is the lowest of the element's first byte.
    std::size_t lowest = 0;
    std::size_t count = 0;

    bool operator==(const BitField&) const = default;
};

/// In reading order: sign, exponent and mantissa; the real part before the imaginary one.
[[nodiscard]] std::vector<BitField> bitFields(const DType& dtype);

[[nodiscard]] bool bitAt(std::span<const std::byte> element, std::size_t bit);

/// The highest digit first, as in "3f800000". A space separates the parts of a complex number.
[[nodiscard]] std::string hexText(const DType& dtype, std::span<const std::byte> element);

/// In memory order, with a dot for each byte that is no printable ASCII.
[[nodiscard]] std::string bytesAsText(std::span<const std::byte> bytes);

/// The aligned eight bytes in which an element begins, read as something other than numbers.
struct OtherReadings {
    std::string text;
    /// Unset if the tensor ends within those bytes.
    std::optional<std::uint64_t> pointer;
    /// It lies where Linux puts heaps, libraries and stacks.
    bool looksLikeAddress = false;
};

/// Requires a dense array that has the element.
[[nodiscard]] OtherReadings otherReadings(const DenseArray& array, std::uint64_t index);

} // namespace sleuth
