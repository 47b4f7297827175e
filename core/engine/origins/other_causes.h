#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Looks for the line behind each effect of a cause other than memory. Call it when all factors are tested.
void findOriginsOfOtherCauses(Experiment& experiment);

} // namespace sleuth
