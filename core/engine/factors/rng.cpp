#include "core/engine/factors/factor.h"

#include <fmt/core.h>

namespace sleuth {

Factor rngFactor() {
    const auto seeds = [](const Experiment& experiment) -> std::vector<Level> {
        const Level own = experiment.pinned().seed();
        // Where the seed matters, each new one costs a further run to tell it from the other factors.
        if (experiment.hasEffect(Cause::Rng))
            return {own + 1, own + 1, own + 2, own + 2};
        return {own + 1, own + 2, own + 3, own + 4};
    };
    const auto explain = [](const std::string& place, const std::string& generator) {
        return fmt::format("the result follows {}. Your script first uses it at {}, and has not seeded it", generator,
                           place);
    };
    return {.cause = Cause::Rng, .levels = seeds, .sites = FactorSites{.explain = explain, .standsIn = true}};
}

} // namespace sleuth
