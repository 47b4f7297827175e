#pragma once

#include "core/tensor/tensor_value.h"

#include <stop_token>

namespace sleuth {

/// How an array lies in a file.
struct StoredArray {
    DType dtype;
    Shape shape;
    /// In elements. Empty for row-major order.
    std::vector<std::uint64_t> strides;
    /// Unless 0, the bytes are reversed in groups of this many: 2, 4, 8 or 16.
    std::size_t swappedBytes = 0;
    /// A float's sign, or those of a complex number's halves, that is to be flipped: torch keeps such views as flags.
    bool negatesReal = false;
    bool negatesImaginary = false;
};

/// Shares `bytes` if they are in our order already, and else copies them as `collectBytes` does.
/// Throws BadFile if an element lies outside them, or on a stop.
[[nodiscard]] DenseArray toRowMajor(const StoredArray& stored, const Bytes& bytes, const std::stop_token& stop);

[[nodiscard]] inline TensorValue denseTensor(DenseArray array) {
    TensorValue value{array.shape};
    value.values = std::move(array);
    return value;
}

} // namespace sleuth
