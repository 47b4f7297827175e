#pragma once

#include <filesystem>
#include <string>

namespace sleuth {

/// Empty if it is not set.
[[nodiscard]] std::string environmentVariable(const char* name);

/// Our folder in the user's cache, which may not exist yet. Throws CannotRun if the user has no cache.
[[nodiscard]] std::filesystem::path userCacheFolder();

} // namespace sleuth
