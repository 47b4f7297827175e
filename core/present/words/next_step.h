#pragma once

#include "core/model/case.h"

namespace sleuth {

/// What to do after reading a report, as a sentence or two. Names stand in `backquotes`. Empty if nothing ran.
[[nodiscard]] std::string nextStepAfter(const Case& found);

} // namespace sleuth
