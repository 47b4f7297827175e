#pragma once

#include "core/model/case.h"

namespace sleuth {

/// A row for each element of each finding, with its value in each run; one row for a finding without elements.
/// Adds a sentence to `warnings` for whatever is left out.
[[nodiscard]] std::string csvReport(const Case& found, std::vector<std::string>& warnings);

} // namespace sleuth
