#include "core/engine/factors/factor.h"

namespace sleuth {

Factor hashSeedFactor() {
    const auto hashSeeds = [](const Experiment& experiment) -> std::vector<Level> {
        if (!experiment.traits.isPython || experiment.hasEffect(Cause::HashSeed))
            return {};
        // Under any one seed, a set of two keeps its order half of the time.
        if (experiment.traits.usesHashes)
            return {1, 2, 3, 4};
        return {1};
    };
    // Late, since a fresh process imports for itself. It also has other addresses, so one such run clears both.
    return {.cause = Cause::HashSeed,
            .levels = hashSeeds,
            .firstRound = 4,
            .stage = "Varying the hash seed, in a fresh process",
            .needsFreshProcess = true};
}

} // namespace sleuth
