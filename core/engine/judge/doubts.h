#pragma once

#include "core/engine/plan/evidence.h"

namespace sleuth {

/// Why the runs could hide a fault even if every experiment were made; or nothing.
[[nodiscard]] Message doubtAboutRuns(const Evidence& evidence, const Case& found);

/// That natural runs differ where no finding explains it; or nothing.
[[nodiscard]] Message doubtAboutNaturalRuns(const Evidence& evidence, const Case& found);

/// Why a run with new blocks filled leaves the heap experiments in doubt; or nothing.
[[nodiscard]] Message failedCanary(const Run& run);

} // namespace sleuth
