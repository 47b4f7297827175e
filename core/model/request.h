#pragma once

#include "core/model/message.h"

#include <cstdint>
#include <memory>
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
    /// For the whole search. 0 is no limit.
    double budgetSeconds = 0;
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
    /// Replaces torch's allocator for CUDA with ours.
    bool usesCudaAllocator = false;
    /// Adds a run under `Conditions::reusesBlocks`.
    bool showsReuse = false;
    /// Spends a few more runs so that timelines can be browsed: see core/engine/origins/timeline_detail.h.
    bool detailsTimelines = false;
    /// For a saved case that is run again, perhaps from a copy: the name that it had, and what is not as it was.
    std::string formerName;
    std::vector<Message> notes;
};

} // namespace sleuth
