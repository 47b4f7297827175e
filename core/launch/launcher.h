#pragma once

#include <map>
#include <string>
#include <vector>

namespace sleuth {

/// Puts a scenario's processes under another tool, such as Valgrind, in place of our allocator.
struct Launcher {
    /// Put in front of the command. Empty for an ordinary run.
    std::vector<std::string> words;
    std::map<std::string, std::string> environment;

    [[nodiscard]] bool isPlain() const { return words.empty(); }
    auto operator<=>(const Launcher&) const = default;
};

} // namespace sleuth
