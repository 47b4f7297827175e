#pragma once

#include "core/tensor/element_set.h"
#include "core/tensor/tensor_value.h"

#include <string_view>

namespace sleuth {

/// What has been seen to vary within rounding is not held against a factor until it is this much further off.
inline constexpr double roundingMargin = 30;

/// Whether a result that differs by `distance` is within rounding. `termsMagnitude` is the sum of the magnitudes of
/// what was added up, which cancellation can leave far above the result's `largest`.
[[nodiscard]] bool isWithinRounding(const DType& dtype, double distance, double largest, double termsMagnitude);
[[nodiscard]] bool isWithinRounding(const TensorValue& reference, const TensorValue& varied, double termsMagnitude);
/// For two printed numbers, with the tolerance widened by `margin`.
[[nodiscard]] bool isWithinRounding(std::string_view reference, std::string_view varied, double margin);

/// Half the digits may differ; in the 16- and 8-bit types, which have few, the last two bits.
[[nodiscard]] double relativeTolerance(const DType& dtype);

/// The elements that differ by more than a few operators' rounding.
[[nodiscard]] ElementSet beyondLastDigits(const TensorValue& reference, const TensorValue& varied);

} // namespace sleuth
