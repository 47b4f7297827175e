#pragma once

#include "core/compare/version_parting.h"
#include "core/present/terminal/exit_status.h"
#include "core/present/terminal/style.h"

namespace sleuth {

/// The table, why each cell that was not judged was not, where the behaviour changes, and where results part.
[[nodiscard]] std::string versionsText(const VersionTable& table, std::span<const Case> cases,
                                       std::span<const VersionParting> partings, const Style& style);

/// For any number of cases. With several interpreters, it has the table as "versions"; see `tabulateVersions`.
[[nodiscard]] std::string jsonReport(std::span<const Case> cases, const std::vector<std::string>& interpreters,
                                     std::span<const VersionParting> partings);

} // namespace sleuth
