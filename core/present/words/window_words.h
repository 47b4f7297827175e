#pragma once

#include <string>

namespace sleuth {

/// The core's advice names options of the command line. This names the window's controls in their place.
/// Only whole phrases of ours are replaced, so a scenario's own message keeps its flags.
[[nodiscard]] std::string inWindowWords(std::string text);

} // namespace sleuth
