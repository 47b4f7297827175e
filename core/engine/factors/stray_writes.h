#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// The writes outside blocks, or into freed ones, that two of these runs show, each with its cause. `poisoned` are the
/// plain run under each fill.
[[nodiscard]] std::vector<StrayWriteEvidence> confirmStrayWrites(Experiment& experiment, const RunPtr& plain,
                                                                 const std::vector<RunPtr>& poisoned);

} // namespace sleuth
