#pragma once

#include "core/model/case.h"

#include <stop_token>

namespace sleuth {

/// If one of torch's operators is at fault or crashes: a script of that call alone, which a hunt has shrunk and
/// confirmed. If its compiler is at fault: a script of the few nodes that it gets wrong.
/// Else, or if that does no harm by itself, nothing. It runs the case's code. Throws Stopped.
[[nodiscard]] std::string cutOutCall(const Case& found, const std::stop_token& stop);

} // namespace sleuth
