#pragma once

#include "core/tensor/blob.h"
#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"

#include <map>
#include <optional>
#include <string>

namespace sleuth {

/// Elements in row-major order, without gaps.
struct DenseArray {
    DType dtype;
    Shape shape;
    Blob bytes;
    /// Under memcheck: as many bytes again, in which a set bit marks an undefined one.
    std::optional<Blob> undefinedBits;

    bool operator==(const DenseArray&) const = default;
};

struct TensorValue {
    /// Of the tensor as its user sees it; element indices refer to this shape, in sparse tensors too.
    Shape shape;
    /// "strided", or torch's name of a sparse layout: "sparse_coo", "sparse_csr" and so on.
    std::string layout = "strided";
    /// Every element, or a sparse tensor's stored values.
    DenseArray values;
    /// What gives the values their meaning: sparse indices, a quantized tensor's scales, a masked array's mask.
    std::map<std::string, DenseArray> parts;

    [[nodiscard]] const DType& dtype() const { return values.dtype; }
    [[nodiscard]] bool isSparse() const { return layout != "strided"; }
    bool operator==(const TensorValue&) const = default;
};

/// Reads single elements by row-major index. Keeps the bytes mapped.
class ElementReader {
public:
    explicit ElementReader(const TensorValue& value);

    /// Empty where a sparse tensor stores nothing, or is malformed. Of repeated COO entries, the first.
    [[nodiscard]] std::span<const std::byte> bytesAt(std::uint64_t index) const;
    [[nodiscard]] std::string textAt(std::uint64_t index) const;

private:
    DType dtype_;
    Bytes bytes_;
    bool sparse_;
    std::map<std::uint64_t, std::uint64_t> storedAt_;
};

} // namespace sleuth
