#pragma once

#include "core/engine/difference/rounding.h"
#include "core/engine/plan/experiment.h"

namespace sleuth {

[[nodiscard]] bool isWithinRounding(const TextChange& change);
[[nodiscard]] bool isWithinRounding(const RunDifference& difference, const Contrast& contrast);

/// Whether all that differs is within rounding even at the end.
[[nodiscard]] bool staysWithinRounding(const Experiment& experiment, const Contrast& contrast);

/// Stricter than "not within rounding", because it is asked of every operator in a model and not only of the first.
[[nodiscard]] bool isFarOff(const Deviation& deviation);

[[nodiscard]] std::string nameOperator(const Deviation& deviation);
/// To follow "differs". Empty if there is no distance.
[[nodiscard]] std::string describeDistance(const Deviation& deviation);

/// Checks torch's operators one by one under `varied`, which has more threads than `reference` or a lower CPU level.
/// True if they explain the whole effect, the first to differ is within rounding, and no later one is far off.
/// False if one is far off, which a note then names. Nothing if the audit cannot tell.
[[nodiscard]] std::optional<bool> auditOperators(Experiment& experiment, RunPtr reference, Conditions varied);

} // namespace sleuth
