#pragma once

#include "core/model/run.h"

#include <filesystem>

namespace sleuth {

/// The paths that libraries wrote as they were imported, each with the CRC-32 that it then had.
using WrittenByImports = std::set<std::pair<std::string, std::uint32_t>>;

/// Sets the run's `writtenFiles` and `writtenText` from its private copies under `root`, and adds an omission for each
/// that cannot be compared. Its captures must be in. Archives are unpacked into the folder `scratch`.
///
/// Every line begins with a file's name. Text gives its own lines, a tensor file one for each tensor, and any other one
/// with a hash. An archive gives those of its members, sorted by name, as "a.zip/member: ...".
void readWrittenFiles(const std::filesystem::path& root, const std::filesystem::path& scratch,
                      const WrittenByImports& byImports, Run& run);

} // namespace sleuth
