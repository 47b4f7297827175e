#pragma once

// Whether a later case tried what an earlier one did. Each gives the reason to doubt it as a clause, or nothing.

#include "core/model/case.h"

namespace sleuth {

/// A copy under another name is the same scenario, and so is one on another interpreter.
[[nodiscard]] std::string doubtAboutScenario(const Case& before, const Case& after);

/// For a finding of `before` in text. Requires that `after` has a baseline.
[[nodiscard]] std::string doubtAboutText(const RunFinding& finding, const Case& before, const Case& after);

} // namespace sleuth
