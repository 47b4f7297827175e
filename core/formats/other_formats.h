#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sleuth {

/// For a format that we do not read: what it is and how to convert it, as a clause. Else nothing.
[[nodiscard]] std::string otherFormatByStart(std::string_view start);

/// The same for formats without a mark of their own. Ask only once the contents have shown nothing.
[[nodiscard]] std::string otherFormatBySuffix(const std::filesystem::path& path);

} // namespace sleuth
