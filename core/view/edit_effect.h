#pragma once

#include "core/view/fates.h"

#include <span>

namespace sleuth {

/// "The edit cured `a` (uninitialized). The edit left ...". Empty if neither case has a finding.
[[nodiscard]] std::string describeEdit(std::span<const FindingFate> fates);

/// "1 remaining, 2 cured", the worst first.
[[nodiscard]] std::string countFates(std::span<const FindingFate> fates);

} // namespace sleuth
