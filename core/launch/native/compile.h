#pragma once

#include "core/model/scenario.h"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace sleuth {

/// The program built from a scenario's C++ source, with libtorch and oneDNN if it includes their headers.
/// Calls `onCompiling` unless it is in the cache. Throws Stopped, or CannotRun with the compiler's words as details.
[[nodiscard]] std::filesystem::path compileScenario(const Scenario& scenario, const std::function<void()>& onCompiling,
                                                    const std::stop_token& stop);

} // namespace sleuth
