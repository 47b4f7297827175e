#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Keeps what the runs so far have shown, and the search has not come to examine. Makes no run.
void accountForStop(Experiment& experiment);

} // namespace sleuth
