#include "core/engine/factors/factor.h"

namespace sleuth {

Factor rngFactor() {
    const auto seeds = [](const Experiment& experiment) -> std::vector<Level> {
        const Level own = experiment.pinned().seed();
        // Where the seed matters, each new one costs a further run to tell it from the other factors.
        if (experiment.hasEffect(Cause::Rng))
            return {own + 1, own + 1, own + 2, own + 2};
        return {own + 1, own + 2, own + 3, own + 4};
    };
    return {.cause = Cause::Rng, .levels = seeds};
}

} // namespace sleuth
