#pragma once

// The one standard of proof. Runs that were made for another purpose count, so only those still lacking are spent.

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Repeats a cause's contrasts until each thing that they change has changed often enough. What stays away from a
/// repeat is unconfirmed. A race need not show every time, but must twice.
void confirm(Experiment& experiment, Cause cause, bool mayRace = false);

/// Repeats the baseline until enough runs show that the effects do not come by themselves, one of them later than
/// the effects: whatever drifts with time has drifted by then.
void confirmBaseline(Experiment& experiment);

/// Call it when all factors are tested. What some run changed, and no factor accounts for, becomes unexplained:
/// a flake that showed once must not be forgotten because it did not show again.
void accountForEveryRun(Experiment& experiment);

/// The pairs of runs that had equal conditions, and may differ.
[[nodiscard]] std::vector<Contrast> unexplainedContrasts(const Evidence& evidence);

} // namespace sleuth
