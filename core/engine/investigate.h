#pragma once

#include "core/model/case.h"
#include "core/model/request.h"

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

struct Progress {
    /// Such as "Poisoning the heap".
    std::string stage;
    int runsFinished = 0;
};

/// Called on worker threads, one call at a time. Any may be empty.
struct Observer {
    std::function<void(const Progress&)> progress;
    /// The case as it stands when the memory factors are done and the others are not; again once it has origins.
    std::function<void(const Case&)> memoryVerdict;
    std::function<void(const RunPtr&)> runFinished;
};

/// Runs the scenario until there is a verdict. Blocks, and does not throw: what keeps the scenario from being
/// judged is the reason of an inconclusive case. A stop ends the runs in flight and keeps the finished ones.
[[nodiscard]] Case investigate(const Request& request, const Observer& observer, const std::stop_token& stop);

} // namespace sleuth
