#pragma once

#include "core/launch/runner.h"

#include <memory>

namespace sleuth {

/// Among the notes of a run that took the place of a killed one.
inline constexpr const char* replacesKilledRunNote =
    "A run was killed, perhaps for lack of memory, and was not when repeated alone. Later runs went one at a time.";

/// Short of memory, the kernel kills whichever run is largest, which says nothing of that run's conditions.
/// The result repeats a killed run with no other beside it, and only a second death counts.
[[nodiscard]] std::unique_ptr<Runner> retryingKilledRuns(std::unique_ptr<Runner> runner);

} // namespace sleuth
