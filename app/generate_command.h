#pragma once

// The manual page and shell completion, made from the options that the program really has.

#include <string>
#include <vector>

namespace sleuth {

struct OptionHelp {
    /// With their dashes; or one bare name, for a positional argument.
    std::vector<std::string> names;
    /// Such as "FILE". Empty for a flag.
    std::string value;
    std::string description;
    bool required = false;
    bool repeats = false;
    /// The only values that it takes, if there is such a list.
    std::vector<std::string> choices;

    [[nodiscard]] bool isPositional() const { return !names.front().starts_with('-'); }
};

struct CommandHelp {
    std::string name;
    std::string summary;
    std::string footer;
    std::vector<OptionHelp> options;
};

[[nodiscard]] std::string manualPage(const std::vector<CommandHelp>& commands);
[[nodiscard]] std::string bashCompletion(const std::vector<CommandHelp>& commands);
[[nodiscard]] std::string zshCompletion(const std::vector<CommandHelp>& commands);

} // namespace sleuth
