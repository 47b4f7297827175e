#pragma once

#include "core/tensor/tensor_value.h"

#include <cstdint>
#include <string>
#include <vector>

namespace sleuth {

struct SparsePositions {
    /// For each stored value, in storage order, its row-major index in the whole tensor. Empty if malformed.
    std::vector<std::uint64_t> positions;
    /// The invariant that does not hold, or nothing.
    std::string malformed;
};

/// Never densifies, and never trusts an index: they may be garbage.
/// COO tensors have the part "indices"; compressed ones "compressed_indices" and "plain_indices".
[[nodiscard]] SparsePositions locateStoredValues(const TensorValue& sparse);

} // namespace sleuth
