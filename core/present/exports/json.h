#pragma once

#include "core/model/case.h"

#include <span>
#include <string>

namespace sleuth {

/// Format 1, as docs/reference/json.md describes it. Programs rely on it: add keys, never change or remove one.
[[nodiscard]] std::string jsonReport(const Case& found);

/// For several scenarios: the worst verdict, and under "cases" the report of each.
[[nodiscard]] std::string jsonReport(std::span<const Case> cases);

} // namespace sleuth
