#pragma once

#include "core/launch/workspace.h"
#include "core/model/steps.h"

namespace sleuth {

/// Reads the files that the agent's timeline left in a run's folder, each up to its first damaged record.
[[nodiscard]] StepLog readSteps(const std::filesystem::path& runFolder,
                                const std::shared_ptr<const Workspace>& workspace);

} // namespace sleuth
