#pragma once

#include "core/tensor/tensor_value.h"

#include <span>
#include <vector>

namespace sleuth {

template <typename Element>
DenseArray arrayOf(const char* dtype, Shape shape, const std::vector<Element>& elements) {
    const auto bytes = std::as_bytes(std::span(elements));
    return {DType(dtype, sizeof(Element)), std::move(shape), Blob({bytes.begin(), bytes.end()})};
}

inline TensorValue floats(const std::vector<float>& elements) {
    return {.shape = {elements.size()}, .values = arrayOf("float32", {elements.size()}, elements)};
}

} // namespace sleuth
