#pragma once

#include "core/model/recipe.h"

#include <stop_token>

namespace sleuth {

/// Runs the case's code: a few times for each recipe that it tries, in a folder that holds only the kept sources, and
/// with the user's files protected. Blocks, and does not throw.
[[nodiscard]] PlainRecipe findPlainRecipe(const Case& found, const std::stop_token& stop);

} // namespace sleuth
