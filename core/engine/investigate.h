#pragma once

#include "core/model/case.h"
#include "core/model/request.h"

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

class AnswerFiles;
class Memchecker;
class Runner;
struct ScenarioTraits;

struct Progress {
    /// Such as "Poisoning the heap".
    std::string stage;
    int runsFinished = 0;
    /// A guess that takes nothing more to be found. 0 if there is none.
    double secondsLeft = 0;
};

/// Called on worker threads, one call at a time. Any may be empty.
struct Observer {
    std::function<void(const Progress&)> progress;
    /// The case as it stands when the memory factors are done and the others are not; again once it has origins,
    /// and before memcheck.
    std::function<void(const Case&)> memoryVerdict;
    std::function<void(const RunPtr&)> runFinished;
};

/// What a case is held against once the factors are done. Either may be null.
struct FurtherChecks {
    const AnswerFiles* answers = nullptr;
    Memchecker* memchecker = nullptr;
};

/// Runs the scenario until there is a verdict. Blocks, and does not throw: what keeps the scenario from being
/// judged is the reason of an inconclusive case. A stop ends the runs in flight and keeps the finished ones.
[[nodiscard]] Case investigate(const Request& request, const Observer& observer, const std::stop_token& stop,
                               FurtherChecks checks = {});

/// The same on a given runner, in place of finding and preparing `request.scenario`.
[[nodiscard]] Case investigate(Runner& runner, const ScenarioTraits& traits, const Request& request = {},
                               const Observer& observer = {}, const std::stop_token& stop = {},
                               FurtherChecks checks = {});

} // namespace sleuth
