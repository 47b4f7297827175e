#pragma once

#include "core/tensor/tensor_value.h"

namespace sleuth {

/// How far apart the values are that two versions give. Their dtypes may differ, and then the coarser one's rounding
/// counts.
struct ValueGap {
    DType older;
    DType newer;
    /// Whose rounding is allowed.
    DType precision;
    /// Infinite if the elements cannot be paired, or differ in one that is not finite.
    double distance = 0;
    /// The magnitude that rounding is measured against.
    double largest = 0;
    std::uint64_t elements = 0;
    /// Those that are further apart than rounding.
    std::uint64_t farElements = 0;
    bool isReshaped = false;

    [[nodiscard]] bool isFar() const { return isReshaped || farElements > 0; }
    [[nodiscard]] bool isRetyped() const { return older != newer; }
    [[nodiscard]] double relativeDistance() const { return largest > 0 ? distance / largest : 0; }
};

/// Rounding is measured against the largest element. `areNumbers` says that they are Python's.
[[nodiscard]] ValueGap gapBetweenResults(const TensorValue& older, const TensorValue& newer, bool areNumbers);

/// Here only the elements that differ count, or a mask's -1e9 would hide all that happens beside it.
[[nodiscard]] ValueGap gapBetweenSteps(const TensorValue& older, const TensorValue& newer);

} // namespace sleuth
