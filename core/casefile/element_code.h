#pragma once

// Element sets as arrays, for those with too many ranges to be listed in a manifest.

#include "core/tensor/element_set.h"
#include "core/tensor/tensor_value.h"

namespace sleuth {

/// The smaller of two: uint64 pairs of half-open ranges, or a uint8 bitmap with element 0 in the lowest bit.
[[nodiscard]] DenseArray encodeElements(const ElementSet& elements);

/// Throws BadFile.
[[nodiscard]] ElementSet decodeElements(const DenseArray& array);

/// Throws BadFile unless `range` is not empty and lies past all of `elements`.
void appendInOrder(ElementSet& elements, ElementSet::Range range);

} // namespace sleuth
