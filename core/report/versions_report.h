#pragma once

#include "core/report/exit_status.h"
#include "core/report/style.h"
#include "core/versions/version_table.h"

namespace sleuth {

/// The table, why each cell that was not judged was not, and where the behaviour changes.
[[nodiscard]] std::string versionsText(const VersionTable& table, std::span<const Case> cases, const Style& style);

/// For any number of cases. With several interpreters, it has the table as "versions"; see `tabulateVersions`.
[[nodiscard]] std::string jsonReport(std::span<const Case> cases, const std::vector<std::string>& interpreters);

} // namespace sleuth
