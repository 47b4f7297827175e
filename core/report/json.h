#pragma once

#include "core/analysis/case.h"

#include <string>

namespace sleuth {

/// Format 1, as docs/json.md describes it. Programs rely on it: add keys, never change or remove one.
[[nodiscard]] std::string jsonReport(const Case& found);

} // namespace sleuth
