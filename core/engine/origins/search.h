#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Adds the origins of the memory findings in `found` to the evidence. Poisons ever fewer of the user's lines,
/// following both halves, until single lines are left; then ever fewer of each line's blocks.
void findOrigins(Experiment& experiment, const Case& found);

} // namespace sleuth
