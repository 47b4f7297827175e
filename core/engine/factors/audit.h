#pragma once

#include "core/engine/difference/rounding.h"
#include "core/engine/plan/experiment.h"

namespace sleuth {

[[nodiscard]] bool isWithinRounding(const TextChange& change);

/// Whether all that differs is within rounding even at the end.
[[nodiscard]] bool staysWithinRounding(const Experiment& experiment, const Contrast& contrast);

/// Checks torch's operators one by one under `varied`, which has more threads than `reference` or a lower CPU level.
/// True if they explain the whole effect, the first to differ is within rounding, and no later one is far off.
/// False if one is far off, which a note then names. Nothing if the audit cannot tell.
[[nodiscard]] std::optional<bool> auditOperators(Experiment& experiment, const RunPtr& reference, Conditions varied);

} // namespace sleuth
