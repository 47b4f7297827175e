#include "core/tensor/shape.h"

#include <fmt/format.h>

#include <stdexcept>

namespace sleuth {

std::uint64_t elementCount(const Shape& shape) {
    std::int64_t count = 1;
    bool overflowed = false;
    for (const std::uint64_t size : shape) {
        if (size == 0)
            return 0;
        overflowed |= __builtin_mul_overflow(count, size, &count);
    }
    if (overflowed)
        throw std::overflow_error("the shape " + shapeText(shape) + " has more than 2^63 elements");
    return static_cast<std::uint64_t>(count);
}

std::string shapeText(const Shape& shape) {
    return shape.empty() ? "scalar" : fmt::format("{}", fmt::join(shape, "x"));
}

std::string indexText(const Shape& shape, std::uint64_t index) {
    Shape coordinates(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0 && shape[axis] != 0;) {
        coordinates[axis] = index % shape[axis];
        index /= shape[axis];
    }
    return fmt::format("[{}]", fmt::join(coordinates, ", "));
}

} // namespace sleuth
