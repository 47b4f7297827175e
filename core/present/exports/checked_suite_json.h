#pragma once

#include "core/engine/suite/check_suite.h"

namespace sleuth {

/// What the pytest plugin reads. `savedAs` has the file of each test whose case was saved.
[[nodiscard]] std::string checkedSuiteJson(const CheckedSuite& checked, const SuiteRequest& suite,
                                           const std::map<std::string, std::string>& savedAs);

} // namespace sleuth
