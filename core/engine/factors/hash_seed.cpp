#include "core/engine/factors/factor.h"

#include <fmt/core.h>

namespace sleuth {

FactorSites setOrderSites() {
    const auto explain = [](const std::string& place, const std::string& what) {
        return fmt::format("your script {} at {}, and the result follows it", what, place);
    };
    return {.explain = explain, .standsIn = true, .comeInFamilies = true};
}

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
            .needsFreshProcess = true,
            .sites = setOrderSites()};
}

} // namespace sleuth
