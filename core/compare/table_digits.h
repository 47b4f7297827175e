#pragma once

#include "core/formats/tensor_file.h"
#include "core/tensor/compare.h"

namespace sleuth {

/// For a pair of which one or both were read from a table, which has no dtype. Elements differ only if rounding to the
/// written digits cannot explain it.
[[nodiscard]] ValueDifference compareWithTable(const NamedTensor& reference, const NamedTensor& other,
                                               const Tolerance& tolerance);

} // namespace sleuth
