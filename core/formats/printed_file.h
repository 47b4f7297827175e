#pragma once

#include "core/formats/printed/printed_tensor.h"
#include "core/formats/tensor_file.h"

#include <optional>
#include <string_view>

namespace sleuth {

/// A print, with what its text tells of its precision.
struct SavedPrint {
    PrintedTensor tensor;
    /// The most digits that any of its values has after the point.
    int decimals = 0;
    /// Some value has an exponent.
    bool scientific = false;
};

/// A print without a label is named "array 1", "array 2" by its place among those. Throws std::runtime_error.
[[nodiscard]] TensorFile readPrintedFile(std::string_view text);

/// An elided dense print as a tensor of `shape`, with `hidden` set. Nothing if it cannot have that shape, or would
/// take more than 1 GiB.
[[nodiscard]] std::optional<NamedTensor> withShape(const std::shared_ptr<const SavedPrint>& print, const Shape& shape);

} // namespace sleuth
