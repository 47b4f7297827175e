#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Looks for a NaN or inf that the baseline computes and shows, and for the step that makes it.
[[nodiscard]] NonFiniteEvidence examineNonFinite(Experiment& experiment);

} // namespace sleuth
