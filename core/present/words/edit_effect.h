#pragma once

#include "core/compare/fix_status.h"

#include <span>

namespace sleuth {

/// "The edit cured `a` (uninitialized). The edit left ...". Empty if neither case has a finding.
[[nodiscard]] std::string describeEdit(std::span<const TrackedFinding> tracked);

/// "1 remaining, 2 cured", the worst first.
[[nodiscard]] std::string countByStatus(std::span<const TrackedFinding> tracked);

} // namespace sleuth
