#pragma once

#include "core/tensor/element_set.h"
#include "core/tensor/tensor_value.h"

namespace sleuth {

struct ValueDifference {
    ElementSet elements;
    /// Shape, dtype or layout changed, or sparse indices are malformed, so elements cannot be paired.
    bool reshaped = false;

    [[nodiscard]] bool any() const { return reshaped || !elements.empty(); }
    bool operator==(const ValueDifference&) const = default;
};

/// Compares bits, not values: numeric equality would flag every NaN and miss a flipped sign on zero.
[[nodiscard]] ValueDifference compareBits(const TensorValue& reference, const TensorValue& other);

/// The largest distance between paired stored values. Infinite if they cannot be paired, are not floats,
/// or differ in a value that is not finite.
[[nodiscard]] double largestDistance(const TensorValue& reference, const TensorValue& other);

struct Magnitudes {
    double largest = 0;
    double sum = 0;
};

/// Of the finite stored values.
[[nodiscard]] Magnitudes magnitudes(const TensorValue& value);

} // namespace sleuth
