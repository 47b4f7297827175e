#pragma once

#include "core/model/case.h"

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

class WarmServers;

struct Request {
    /// A path, or the name of a built-in scenario.
    std::string scenario;
    std::vector<std::string> arguments;
    /// Empty to have one chosen.
    std::string python;
    /// For each run.
    double timeoutSeconds = 120;
    int naturalRuns = 0;
    /// How many runs at once; 0 for one a core, up to 8.
    int jobs = 0;
    /// Whether to look for the allocation and the line behind each memory finding.
    bool findsOrigins = true;
    /// If set, the fork server is taken from here and left here. See core/launch/fork_server.h.
    std::shared_ptr<WarmServers> warmServers;
    /// `scenario` is a Python module.
    bool isModule = false;
    /// The baseline's.
    std::uint32_t seed = 0;
    /// Unless 0, this many seeds are searched for NaN and inf.
    std::uint32_t seeds = 0;
    bool variesCpuFeatures = false;
    /// Adds a run under `Conditions::reusesBlocks`.
    bool showsReuse = false;
};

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
