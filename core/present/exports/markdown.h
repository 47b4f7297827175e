#pragma once

#include "core/model/recipe.h"

namespace sleuth {

/// The worst finding, under the two headings of PyTorch's bug form. `recipe` is unset if none was looked for.
/// Adds a sentence to `warnings` for each thing to know before filing it.
[[nodiscard]] std::string markdownReport(const Case& found, const std::optional<PlainRecipe>& recipe,
                                         std::vector<std::string>& warnings);

} // namespace sleuth
