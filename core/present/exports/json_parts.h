#pragma once

// What the writers of JSON share.

#include "core/model/case.h"

#include <nlohmann/json.hpp>

namespace sleuth {

using Json = nlohmann::ordered_json;

[[nodiscard]] Json textOrNull(const std::string& text);

/// Half-open ranges.
[[nodiscard]] Json rangesJson(const ElementSet& elements);

/// One case, as docs/reference/json.md describes it.
[[nodiscard]] Json caseJson(const Case& found);

/// On one line.
[[nodiscard]] std::string jsonText(const Json& report);

} // namespace sleuth
