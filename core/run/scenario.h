#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace sleuth {

/// Something that keeps a scenario from being run at all. The message names the cause, for the user.
struct CannotRun : std::runtime_error {
    using runtime_error::runtime_error;
};

struct Scenario {
    /// A built-in scenario's name, or the path as the user gave it.
    std::string name;
    std::string path;
    std::vector<std::string> arguments;
    /// These are set for built-in scenarios only.
    std::string title;
    std::string link;
};

/// The first one is the demonstration.
[[nodiscard]] std::vector<Scenario> builtInScenarios();

/// A file of that name wins over a built-in scenario. Throws CannotRun if there is neither.
[[nodiscard]] Scenario findScenario(const std::string& pathOrName);

} // namespace sleuth
