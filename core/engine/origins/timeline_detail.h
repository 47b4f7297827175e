#pragma once

#include "core/engine/origins/step_values.h"

namespace sleuth {

/// Makes the timelines of a judged case fit for browsing, which no verdict needs. Those of its first few origins go on
/// to the end of the run and have the values around their source, and unseeded numbers and a crash get one too.
/// No finding changes. If `makeRuns` throws, the case keeps what it has by then.
void detailTimelines(Case& found, const MakeRuns& makeRuns);

} // namespace sleuth
