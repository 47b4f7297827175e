#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Tries `count` seeds from the baseline's on.
[[nodiscard]] SeedEvidence sweepSeeds(Experiment& experiment, std::uint32_t count, bool findsOrigin);

} // namespace sleuth
