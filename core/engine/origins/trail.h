#pragma once

#include "core/engine/origins/suspect.h"

namespace sleuth {

/// Follows garbage from its origin to a capture, by comparing what each step produces with and without the poison.
/// `poisoned` is a whole run of `line`. By operator where torch can show them, else by assignment; empty for a native
/// program.
[[nodiscard]] Trail followTrail(const Suspect& line, const RunPtr& poisoned);

} // namespace sleuth
