#pragma once

#include <string>
#include <string_view>

namespace sleuth::printed {

/// The name that the end of `before` gives to a print which follows it, without prompts, times and log levels.
[[nodiscard]] std::string labelAtEndOf(std::string_view before);

/// Whether the line is what someone typed at a prompt, and so is code.
[[nodiscard]] bool isTypedInput(std::string_view line);

/// The line's first word, if it may be repeated before each line of a print.
[[nodiscard]] std::string_view marginOf(std::string_view line);

} // namespace sleuth::printed
