#pragma once

// A hunt's folder holds hunt.json, which is the whole hunt, and a script for each hit.

#include "core/hunt/hunt.h"

#include <filesystem>

namespace sleuth {

inline constexpr const char* huntFileName = "hunt.json";

[[nodiscard]] std::string huntJson(const Hunt& hunt);

/// Throws BadFile.
[[nodiscard]] Hunt parseHunt(std::string_view json);

/// Takes a hunt's folder, or its JSON under any name. Throws BadFile.
[[nodiscard]] Hunt loadHunt(const std::filesystem::path& path);

/// Writes hunt.json, and the scripts that are not there yet: the user may have edited the others.
/// Throws std::system_error.
void saveHunt(const Hunt& hunt, const std::filesystem::path& folder);

[[nodiscard]] std::filesystem::path scriptPath(const std::filesystem::path& folder, const Hit& hit);

/// Makes the first of hunt-1, hunt-2 ... in `parent` that does not exist. Throws std::system_error.
[[nodiscard]] std::filesystem::path makeNumberedHuntFolder(const std::filesystem::path& parent);

} // namespace sleuth
