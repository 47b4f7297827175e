#pragma once

#include "core/model/recipe.h"

namespace sleuth {

/// One page that needs no other file, no network and no script. `recipe` is unset if none was looked for.
/// `prints` is that section, as HTML.
[[nodiscard]] std::string htmlReport(const Case& found, const std::optional<PlainRecipe>& recipe,
                                     const std::string& prints);

} // namespace sleuth
