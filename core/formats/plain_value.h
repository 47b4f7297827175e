#pragma once

// Numbers and text that a file holds beside its tensors, as arrays, so that they are compared in the same way.

#include "core/tensor/tensor_value.h"

#include <span>
#include <string>

namespace sleuth {

template <typename Number>
[[nodiscard]] DenseArray arrayOfNumbers(const char* dtype, Shape shape, const std::vector<Number>& numbers) {
    const auto bytes = std::as_bytes(std::span(numbers));
    return {DType(dtype, sizeof(Number)), std::move(shape), Blob(std::vector(bytes.begin(), bytes.end()))};
}

/// Of the dtype "text", whose elements are as wide as the longest, and end in zeros. Throws BadFile past 1 GiB.
[[nodiscard]] DenseArray arrayOfTexts(Shape shape, std::span<const std::string> texts);

/// If both are of text, gives them one width.
void widenTextsAlike(DenseArray& one, DenseArray& other);

} // namespace sleuth
