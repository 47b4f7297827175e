#pragma once

#include "core/formats/printed/printed_tensor.h"

namespace sleuth {

/// The first of torch's invariants that a sparse tensor breaks, as a clause; or nothing. Never densifies.
[[nodiscard]] std::string brokenInvariant(const TensorValue& sparse);

/// For a printed one. Where the print is elided, as far as the indices that it shows can tell.
[[nodiscard]] std::string brokenInvariant(const PrintedTensor& sparse);

/// Where a sparse tensor stores values. Its last axis runs across, and all others down.
struct SparsePattern {
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;
    /// How many of the tensor's rows and columns one cell stands for.
    std::uint64_t rowsInCell = 1;
    std::uint64_t columnsInCell = 1;
    /// Row-major: how many stored values fall in each cell.
    std::vector<std::uint64_t> counts;
};

/// With at most this many cells each way. Nothing if the tensor is empty, or its indices place no value.
[[nodiscard]] std::optional<SparsePattern> patternOf(const TensorValue& sparse, std::uint64_t mostRows,
                                                     std::uint64_t mostColumns);

} // namespace sleuth
