#pragma once

// Older builds of libtorch ask for an executable stack, by an oversight in an assembly file, and never use one.
// From 2.41 on, glibc refuses to load such a library into a running program.

#include <filesystem>
#include <string_view>

namespace sleuth {

/// Takes that request out of libtorch in a conda environment. Throws std::system_error.
void dropExecutableStack(const std::filesystem::path& environment);

/// Whether a failed import's last words are glibc's refusal.
[[nodiscard]] bool refusesExecutableStack(std::string_view complaint);

} // namespace sleuth
