#pragma once

// What the reports that go to other people share.

#include "core/model/recipe.h"

namespace sleuth {

inline constexpr std::string_view cutOutIntroduction =
    "This script shows the fault alone. It was cut out of the program, shrunk, and confirmed by itself.";

/// Names and values, torch's version first. No paths.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> environmentFacts(const Case& found);

/// What was run to confirm the recipe and what it does; or that there is none, and why.
[[nodiscard]] std::string introduce(const std::optional<PlainRecipe>& recipe);

/// Its commands for a shell, each with a comment that holds what it showed.
[[nodiscard]] std::string transcriptOf(const PlainRecipe& recipe);

} // namespace sleuth
