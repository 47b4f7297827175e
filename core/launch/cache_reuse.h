#pragma once

#include "core/launch/runner.h"

#include <filesystem>

namespace sleuth {

/// Takes libraries' caches out of a run's written files, and returns whether the run added to those that are kept.
/// The agent's side is hosting/cache_store.py.
[[nodiscard]] bool setCachesAside(const std::filesystem::path& runFolder);

/// Repeats a run that filled a cache, so that no result depends on whether a compiler or a download ran.
[[nodiscard]] std::unique_ptr<Runner> repeatingColdRuns(std::unique_ptr<Runner> runner);

} // namespace sleuth
