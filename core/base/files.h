#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sleuth {

/// Empty if the file cannot be read.
[[nodiscard]] std::string readFile(const std::filesystem::path& path);

/// Throws std::system_error.
void writeFile(const std::filesystem::path& path, std::string_view contents);

} // namespace sleuth
