#pragma once

#include "core/model/origin.h"

namespace sleuth {

/// A picture with a row for each module and a column for each iteration. Empty where the trail says as much.
[[nodiscard]] std::string timelineHtml(const Origin& origin);

} // namespace sleuth
