#pragma once

#include <stop_token>

namespace sleuth {

/// Turns Ctrl-C, SIGTERM and SIGHUP into a stop request, so that finished runs are still reported.
/// A second signal ends the program at once. Call before any thread is started.
[[nodiscard]] std::stop_token stopOnInterrupt();

} // namespace sleuth
