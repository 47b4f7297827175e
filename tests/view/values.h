#pragma once

#include "core/tensor/tensor_value.h"

namespace sleuth {

template <typename Number>
DenseArray arrayOf(const std::string& dtype, const Shape& shape, const std::vector<Number>& numbers) {
    const auto bytes = std::as_bytes(std::span(numbers));
    return {DType(dtype, sizeof(Number)), shape, Blob({bytes.begin(), bytes.end()})};
}

inline TensorValue floats(const std::vector<float>& numbers) {
    return {.shape = {numbers.size()}, .values = arrayOf("float32", {numbers.size()}, numbers)};
}

template <typename Number>
std::span<const std::byte> bytesOf(const Number& number) {
    return std::as_bytes(std::span(&number, 1));
}

} // namespace sleuth
