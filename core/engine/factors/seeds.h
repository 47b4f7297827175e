#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Tries `count` seeds from the baseline's on.
[[nodiscard]] SeedEvidence sweepSeeds(Experiment& experiment, std::uint32_t count, bool findsOrigin);

/// Adds the findings to a judged case, and mends its verdict.
void addSeedFindings(const SeedEvidence& evidence, Case& found);

} // namespace sleuth
