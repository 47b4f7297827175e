#pragma once

#include "core/model/run.h"

namespace sleuth {

/// The user's line and both stacks. Nothing unless the run crashed, and its own process was seen doing so.
[[nodiscard]] std::optional<BlockEvent> crashOf(const Run& run);

/// Gives a crash its line. It reads no library's symbols, and so is quick.
void placeCrash(Run& run);

} // namespace sleuth
