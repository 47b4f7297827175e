#pragma once

#include "core/launch/runner.h"

#include <memory>

namespace sleuth {

/// Short of memory, the kernel kills whichever run is largest, which says nothing of that run's conditions.
/// The result repeats a killed run with no other beside it, and only a second death counts. A run that
/// takes the place of a killed one has a note that says so.
[[nodiscard]] std::unique_ptr<Runner> retryingKilledRuns(std::unique_ptr<Runner> runner);

} // namespace sleuth
