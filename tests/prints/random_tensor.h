#pragma once

#include "core/formats/printed/encode.h"

#include <cmath>
#include <random>

namespace sleuth {

inline Shape randomShape(std::mt19937_64& random, std::uint64_t longestAxis) {
    Shape shape(random() % 5);
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        shape[axis] = random() % 40 == 0 ? 0 : 1 + random() % (axis + 1 == shape.size() ? longestAxis : 4);
    return shape;
}

/// Every bit is random, as in garbage.
inline TensorValue randomBits(std::mt19937_64& random, const DType& dtype, const Shape& shape) {
    std::vector<std::byte> bytes(elementCount(shape) * dtype.bytes());
    for (std::byte& byte : bytes)
        byte = static_cast<std::byte>(random() % 4 == 0 ? 0xFF : random());
    return {.shape = shape, .values = {dtype, shape, Blob(std::move(bytes))}};
}

/// Values of one random magnitude, whole or not, with now and then a zero, a NaN or an infinity.
inline TensorValue randomValues(std::mt19937_64& random, const DType& dtype, const Shape& shape) {
    const DType component = printed::componentOf(dtype);
    const long double magnitude = std::pow(10.0L, static_cast<int>(random() % 25) - 10);
    const bool whole = dtype.epsilon() == 0 || random() % 3 == 0;
    std::vector<std::byte> bytes;
    while (bytes.size() < elementCount(shape) * dtype.bytes()) {
        long double value = std::uniform_real_distribution<double>(-9, 9)(random) * magnitude;
        if (const std::uint64_t rare = random() % 60; rare < 3)
            value = rare == 0 ? 0 : rare == 1 ? NAN : -INFINITY;
        const std::uint64_t bits =
            dtype.kind() == DType::Kind::Bool
                ? random() % 2
                : printed::nearestBits(component, {whole ? std::round(value) : value}).value_or(1);
        for (std::size_t byte = 0; byte < component.bytes(); ++byte)
            bytes.push_back(static_cast<std::byte>(bits >> 8 * byte));
    }
    return {.shape = shape, .values = {dtype, shape, Blob(std::move(bytes))}};
}

} // namespace sleuth
