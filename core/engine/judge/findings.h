#pragma once

#include "core/engine/plan/evidence.h"

namespace sleuth {

/// Fills the case's captures and findings. Its runs must be set.
void collectFindings(const Evidence& evidence, Case& found);

} // namespace sleuth
