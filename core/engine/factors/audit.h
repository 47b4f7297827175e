#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Whether a result that differs by `distance` is within rounding. `termsMagnitude` is the sum of the magnitudes of
/// what was added up, which cancellation can leave far above the result's `largest`.
[[nodiscard]] bool isWithinRounding(const DType& dtype, double distance, double largest, double termsMagnitude);
[[nodiscard]] bool isWithinRounding(const TensorValue& reference, const TensorValue& varied, double termsMagnitude);
[[nodiscard]] bool isWithinRounding(const TextChange& change);

/// Whether all that differs is within rounding even at the end.
[[nodiscard]] bool staysWithinRounding(const Experiment& experiment, const Contrast& contrast);

/// Checks torch's operators one by one under `varied`, which has more threads than `reference` or a lower CPU level.
/// True if they explain the whole effect, the first to differ is within rounding, and no later one is far off.
/// False if one is far off, which a note then names. Nothing if the audit cannot tell.
[[nodiscard]] std::optional<bool> auditOperators(Experiment& experiment, const RunPtr& reference, Conditions varied);

} // namespace sleuth
