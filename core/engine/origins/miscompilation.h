#pragma once

#include "core/model/compile_report.h"
#include "core/model/origin.h"

namespace sleuth {

/// It has a culprit if the node is known.
[[nodiscard]] Origin originOf(const Miscompilation& fault);

} // namespace sleuth
