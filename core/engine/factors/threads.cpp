#include "core/engine/factors/factor.h"
#include "core/engine/factors/rounding.h"

namespace sleuth {

Factor threadsFactor() {
    // A race that shows on two threads may not on three, and the other way round.
    const auto counts = [](const Experiment& experiment) -> std::vector<Level> {
        if (!experiment.hasEffect(Cause::Threads))
            return {2, 3, 4};
        const FactorEvidence& known = experiment.evidence.factors.at(Cause::Threads);
        // An audit has tried both counts, and a race would hide every other factor.
        if (known.audited || !known.repeatsExactly)
            return {};
        return {2, 3};
    };
    return {.cause = Cause::Threads,
            .levels = counts,
            .firstRound = 2,
            .stage = "Varying seeds and threads",
            .mayRace = true,
            .isRounding = beginsWithinRounding};
}

} // namespace sleuth
