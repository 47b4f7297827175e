#pragma once

#include "core/model/case.h"

namespace sleuth {

/// Each group of findings with its origin and heatmaps, the worst first. Without any, the first results' heatmaps.
[[nodiscard]] std::string findingsHtml(const Case& found);

} // namespace sleuth
