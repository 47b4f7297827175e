#pragma once

#include "core/replay/plain_recipe.h"

namespace sleuth {

/// One page that needs no other file, no network and no script. `recipe` is unset if none was looked for.
[[nodiscard]] std::string htmlReport(const Case& found, const std::optional<PlainRecipe>& recipe);

} // namespace sleuth
