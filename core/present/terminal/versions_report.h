#pragma once

#include "core/compare/version_table.h"
#include "core/present/terminal/exit_status.h"
#include "core/present/terminal/style.h"

namespace sleuth {

/// The table, why each cell that was not judged was not, and where the behaviour changes.
[[nodiscard]] std::string versionsText(const VersionTable& table, std::span<const Case> cases, const Style& style);

/// For any number of cases. With several interpreters, it has the table as "versions"; see `tabulateVersions`.
[[nodiscard]] std::string jsonReport(std::span<const Case> cases, const std::vector<std::string>& interpreters);

} // namespace sleuth
