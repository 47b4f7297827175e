#pragma once

#include "core/model/run.h"

#include <filesystem>

namespace sleuth {

/// How the file view in this folder may have brought a run to such an end. Empty if nothing points to it.
[[nodiscard]] Message hindranceOf(const std::filesystem::path& view, const Outcome& outcome,
                                  const std::string& standardError);

} // namespace sleuth
