#pragma once

#include <string>
#include <string_view>

namespace sleuth {

/// One level, in the manner of a line that begins like this.
[[nodiscard]] std::string indentStepOf(std::string_view line);

/// What the line after this one begins with: a level more after a colon or an open bracket, and a level less after
/// Python has left a block.
[[nodiscard]] std::string indentAfter(std::string_view line, bool isPython);

} // namespace sleuth
