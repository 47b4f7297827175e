#pragma once

// The `.sleuth` file, as docs/reference/case-file.md describes it.

#include "core/formats/bad_file.h"
#include "core/model/case.h"

#include <filesystem>

namespace sleuth {

/// Replaces the file whole or not at all. Throws std::runtime_error, which names the file and the cause.
void saveCase(const Case& found, const std::filesystem::path& path);

/// Runs nothing. Throws BadFile. In the result, every element set lies within its capture's shape, every array has the
/// bytes that its shape needs, and both runs of every example are set. Its texts and paths are still a stranger's.
/// Large tensors stay mapped from the file; saving over it does them no harm.
[[nodiscard]] Case loadCase(const std::filesystem::path& path);

/// By its first bytes, so also true of a case that is cut off or of a newer format. False if it cannot be read.
[[nodiscard]] bool isCaseFile(const std::filesystem::path& path);

} // namespace sleuth
