#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Whether the runs are within rounding of each other where they first differ. Later steps may
/// magnify that. If the first capture that differs is too far off, looks for the first operator that does.
[[nodiscard]] bool beginsWithinRounding(Experiment& experiment, const Contrast& contrast);

/// Judges only the first capture or line that differs, and so takes no run.
[[nodiscard]] bool firstChangeRounds(const Contrast& contrast, const RunDifference& difference);
[[nodiscard]] bool firstVisibleChangeRounds(Experiment& experiment, const Contrast& contrast);

} // namespace sleuth
