#pragma once

#include <string>

namespace sleuth {

/// Why the ELF file at `path` cannot be tested, as a phrase that follows its name; or nothing.
[[nodiscard]] std::string obstacleInElfFile(const std::string& path);

} // namespace sleuth
