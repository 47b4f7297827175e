#pragma once

#include <string>

namespace sleuth {

/// A line of the user's own code. Line 0 means unknown.
struct SourceLine {
    std::string file;
    int line = 0;

    [[nodiscard]] bool known() const { return line > 0; }
    auto operator<=>(const SourceLine&) const = default;
};

} // namespace sleuth
