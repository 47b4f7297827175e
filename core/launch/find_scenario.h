#pragma once

#include "core/model/scenario.h"

namespace sleuth {

/// The first one is the demonstration.
[[nodiscard]] std::vector<Scenario> builtInScenarios();

/// A file of that name wins over a built-in scenario. Throws CannotRun if there is neither.
[[nodiscard]] Scenario findScenario(const std::string& pathOrName);

} // namespace sleuth
