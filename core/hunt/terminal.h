#pragma once

#include "core/hunt/hunt.h"
#include "core/present/terminal/style.h"

#include <filesystem>

namespace sleuth {

[[nodiscard]] std::string huntReport(const Hunt& hunt, const std::filesystem::path& folder, const Style& style);

/// The operators that a hunt would try, each with its dtypes, and those that it leaves out.
[[nodiscard]] std::string huntListing(const Hunt& hunt, const Style& style);

} // namespace sleuth
