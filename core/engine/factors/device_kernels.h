#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// A GPU's kernel that adds with atomics gives other last digits in every run. Where equal runs differ and a device
/// is in use, this checks its operators one by one. If their rounding accounts for all that differs, that is claimed
/// for `scheduling`. If one is far off, a note names it, and the difference stays unexplained.
void claimKernelsThatRound(Experiment& experiment);

} // namespace sleuth
