#pragma once

#include <ctime>

namespace sleuth::probe {

/// What `time` last gave this thread, or 0.
[[nodiscard]] std::time_t lastTimeRead();

} // namespace sleuth::probe
