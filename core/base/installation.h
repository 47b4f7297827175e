#pragma once

#include <filesystem>

namespace sleuth {

// All are found relative to the running program, so that a built or installed tree can be moved.

/// The one that holds bin, lib and share.
[[nodiscard]] std::filesystem::path installationFolder();

/// The preloaded libraries and the keeper.
[[nodiscard]] std::filesystem::path libraryFolder();

/// The Python agent and the built-in scenarios.
[[nodiscard]] std::filesystem::path dataFolder();

} // namespace sleuth
