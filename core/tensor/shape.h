#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sleuth {

using Shape = std::vector<std::uint64_t>;

/// Throws std::overflow_error past 2^63, which only a sparse tensor can claim.
[[nodiscard]] std::uint64_t elementCount(const Shape& shape);

/// "3x4", or "scalar" for no axes.
[[nodiscard]] std::string shapeText(const Shape& shape);

/// The coordinates of a row-major index, as in "[1, 2]".
[[nodiscard]] std::string indexText(const Shape& shape, std::uint64_t index);

} // namespace sleuth
