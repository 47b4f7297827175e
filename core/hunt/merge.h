#pragma once

#include "core/hunt/hunt.h"

namespace sleuth {

/// Joins the shards of one hunt, from their folders or JSON files. Hits of one origin become one.
/// Throws BadFile if they do not belong together.
[[nodiscard]] Hunt mergeHunts(const std::vector<std::string>& paths);

} // namespace sleuth
