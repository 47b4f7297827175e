#pragma once

#include "core/tensor/element_set.h"
#include "core/tensor/tensor_value.h"
#include "core/tensor/tolerance.h"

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

/// Compares values, whatever their dtypes: NaN equals NaN, and an infinity only itself. Integers that need no
/// tolerance are compared exactly, also past 2^53. Opaque and quantized values are compared by their bits.
[[nodiscard]] ValueDifference compareWithin(const TensorValue& reference, const TensorValue& other,
                                            Tolerance tolerance);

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
