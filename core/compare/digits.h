#pragma once

#include "core/formats/tensor_file.h"
#include "core/tensor/compare.h"

namespace sleuth {

struct DigitDifference {
    ValueDifference difference;
    /// What could not be compared, as a clause; mostly empty.
    std::string gap;
};

/// For a pair of which one or both were printed. Elements differ only if rounding to the printed digits cannot explain
/// it: one huge value makes a printer write all the others with other digits.
[[nodiscard]] DigitDifference compareDigits(const NamedTensor& reference, const NamedTensor& other,
                                            const std::optional<Tolerance>& tolerance);

} // namespace sleuth
