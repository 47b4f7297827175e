#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Another hash seed in a fresh process, which also has other addresses. One such run clears both.
[[nodiscard]] inline Conditions withHashSeed(std::uint32_t hashSeed) {
    return Conditions{.process = Process::Fresh}.with(Cause::HashSeed, hashSeed);
}

/// For a script that uses sets: under any one seed, a set of two keeps its order half of the time.
[[nodiscard]] inline std::vector<Conditions> moreHashSeeds() {
    return {withHashSeed(2), withHashSeed(3), withHashSeed(4)};
}

/// Adds the evidence on the hash seed, beginning with a run of `withHashSeed(1)`. Returns false, and adds nothing,
/// if fresh processes agree with each other and not with forked runs, which then show another program.
[[nodiscard]] bool testHashSeed(Experiment& experiment, RunPtr first, bool scriptUsesHashes);

/// Adds the evidence on random numbers and threads. They vary together first, and apart only if something moves.
/// Another seed or thread count may take code that the baseline does not, so those runs are poisoned too.
/// Returns conditions under which the poison changed something new, if there are any.
[[nodiscard]] std::optional<Conditions> testSeedsAndThreads(Experiment& experiment);

/// Adds the evidence on lower instruction sets. Returns why they could not be tested, or nothing.
[[nodiscard]] std::string testCpuFeatures(Experiment& experiment);

} // namespace sleuth
