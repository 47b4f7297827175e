#pragma once

#include <filesystem>
#include <string_view>

namespace sleuth {

/// Throws std::runtime_error, with the cause, if a report cannot go to `path` or would replace `input`.
void checkWritable(const std::filesystem::path& path, const std::filesystem::path& input);

/// A regular file is replaced whole or not at all. Throws std::system_error.
void replaceFile(const std::filesystem::path& path, std::string_view contents);

} // namespace sleuth
