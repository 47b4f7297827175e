#pragma once

#include "core/model/case.h"

#include <filesystem>

namespace sleuth {

struct KeptFile {
    /// From the scenario's folder. It never leads out of that folder.
    std::filesystem::path name;
    std::string text;
};

/// The scenario's own source, then the other kept sources that lay in or below its folder. Empty if it has no source.
[[nodiscard]] std::vector<KeptFile> keptFiles(const Case& found);

/// The same, for people to read: a notebook gives way to those of its cells that were kept.
[[nodiscard]] std::vector<KeptFile> readableFiles(const Case& found);

[[nodiscard]] bool isNotebook(const Scenario& scenario);

/// Where the scenario's file was: absolute, if the case knows that.
[[nodiscard]] std::filesystem::path originalPath(const Case& found);

/// Throws std::system_error.
void writeFiles(const std::vector<KeptFile>& files, const std::filesystem::path& folder);

} // namespace sleuth
