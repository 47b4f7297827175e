#pragma once

#include "core/model/cause.h"
#include "core/model/scenario.h"

#include <optional>

namespace sleuth {

/// A built-in scenario, with what helps to choose one.
struct ScenarioCard {
    Scenario scenario;
    /// The same code without the bug.
    std::optional<Scenario> twin;
    /// Nothing if it has no fault to show.
    std::optional<Cause> cause;
    /// The rows of one of its results: a cause's glyph for each bad element, and a dot for the others. May be empty.
    std::vector<std::string> picture;
    /// It suits someone who has never used tensorsleuth.
    bool isFirstStep = false;
};

/// In the order of the index. A twin has no card of its own.
[[nodiscard]] std::vector<ScenarioCard> scenarioCards();

/// The twin of a built-in scenario, or the scenario of a twin. Empty if there is none.
[[nodiscard]] std::string counterpartOf(const std::vector<ScenarioCard>& cards, const std::string& name);

} // namespace sleuth
