#pragma once

#include "core/model/case.h"

namespace sleuth {

/// How far a comparison of files went.
struct Coverage {
    /// Clauses on what was not compared, or not wholly.
    std::vector<std::string> gaps;
    /// How many tensors were compared by their printed digits.
    std::size_t printed = 0;
};

/// Sets the verdict and its reason from the findings, and adds notes.
void concludeComparison(const Coverage& coverage, Case& found);

} // namespace sleuth
