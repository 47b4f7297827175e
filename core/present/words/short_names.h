#pragma once

#include "core/model/run.h"

namespace sleuth {

/// What sets a run apart. Of a compared file, only its name and its folder's, which is where two such paths differ.
[[nodiscard]] std::string conditionsText(const Run& run);

/// With an ellipsis in the middle if it is long, since a name from a loop or a module ends in what tells it apart.
[[nodiscard]] std::string shortName(const std::string& captureName);

} // namespace sleuth
