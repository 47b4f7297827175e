#pragma once

#include "core/model/case.h"

#include <map>

namespace sleuth {

/// By test: the case with only that test's captures and findings, judged anew, for each test that has a finding.
/// Findings that bear no test's name go to `soleTest`, unless that is empty.
[[nodiscard]] std::map<std::string, Case> casesOfTests(const Case& found, const std::string& soleTest);

/// The case as it would be if nothing had been found.
[[nodiscard]] Case withoutFindings(Case found);

} // namespace sleuth
