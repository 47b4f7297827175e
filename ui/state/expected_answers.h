#pragma once

#include "core/tensor/default_tolerance.h"

#include <string>

namespace sleuth {

/// Where the right answers are, and how far off a result may be.
struct ExpectedAnswers {
    /// Empty if there are none.
    std::string file;
    GivenTolerance tolerance;
};

} // namespace sleuth
