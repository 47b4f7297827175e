#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// For a cause without sites: adds as its origin the first step at which two runs part, on the way to one of these
/// subjects. Failing that, a note says what was ruled out.
void findParting(Experiment& experiment, Cause cause, const Subjects& subjects);

} // namespace sleuth
