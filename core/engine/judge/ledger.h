#pragma once

#include "core/engine/plan/evidence.h"

namespace sleuth {

/// Requires that the case has its findings and `tested`.
[[nodiscard]] Ledger writeLedger(const Evidence& evidence, const Case& found);

} // namespace sleuth
