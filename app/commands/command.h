#pragma once

#include <functional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace sleuth {

/// Called once the arguments are parsed, with the words after `--`. Returns the exit status; throws for bad input.
using Action = std::function<int(const std::vector<std::string>& rest)>;

/// A subcommand. Each file in this folder defines one or more as constants, which adds them to `all`.
struct Subcommand {
    Subcommand(int placeInHelp, const char* name, const char* summary, Action (*declare)(CLI::App& command)) noexcept;

    /// By place in the help.
    [[nodiscard]] static std::vector<const Subcommand*>& all();

    int placeInHelp;
    const char* name;
    const char* summary;
    /// Adds the options.
    Action (*declare)(CLI::App& command);
};

} // namespace sleuth
