#pragma once

#include "core/model/run.h"

#include <map>
#include <vector>

namespace sleuth {

/// A process's place in the order of starting: its parent's, and then its own among that parent's children.
using Lineage = std::vector<int>;

/// What a worker reported, as if it were alone.
struct WorkerRecord {
    std::vector<Capture> captures;
    /// One for each capture. Past the limit of captures, a worker stores nothing else of the value.
    std::vector<std::uint64_t> hashes;
    std::vector<Omission> omissions;
};

/// Appends the workers' captures and omissions, in an order that scheduling does not change.
/// Their `#2` numbering goes on from that of the run's own.
void addWorkersCaptures(std::map<Lineage, WorkerRecord>&& workers, Run& run);

} // namespace sleuth
