#pragma once

#include "core/analysis/case.h"

namespace sleuth {

/// What became of one case's findings in the next. Each is named as in "`out` (uninitialized)".
struct EditEffect {
    std::vector<std::string> cured;
    std::vector<std::string> left;
    std::vector<std::string> added;
    /// Gone, but not shown to be cured: the capture is gone too, its factor was not tested, or the script failed.
    std::vector<std::string> unjudged;
};

[[nodiscard]] EditEffect compareFindings(const Case& before, const Case& after);

/// "The edit cured ...; it left ...". Empty if neither case has a finding.
[[nodiscard]] std::string describe(const EditEffect& effect);

} // namespace sleuth
