#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// For a factor that can be varied line by line.
struct FactorSites {
    /// A clause on the guilty site. `what` is the agent's word on it, if it has one.
    std::string (*explain)(const std::string& place, const std::string& what) = nullptr;
    /// The agent changes the outcome of each use itself, as no line can have a seed or addresses of its own.
    bool standsIn = false;
    /// Sites with the same upper half are walks through one set, and must matter together too: a script may rely on
    /// their having one order.
    bool comeInFamilies = false;
    /// Whether a trial that changes the same results does so for the same reason as the effect. Null if any does.
    bool (*confirms)(const Contrast& effect, const Contrast& trial, const RunDifference& changes) = nullptr;
};

/// All that the planner knows of a source of variation other than memory. The guest pins it and applies its levels.
struct Factor {
    Cause cause;
    /// The levels to try, one a round. Asked before each round, since an effect may make the rest needless.
    /// Null for a factor that joins no round.
    std::vector<Level> (*levels)(const Experiment&) = nullptr;
    /// Makes runs of its own before the first round, since what it changes would be blamed on the others.
    void (*examineFirst)(Experiment&) = nullptr;
    /// The runs that it asks for outside the rounds, whatever they show.
    std::vector<Conditions> (*ownRuns)(const Experiment&) = nullptr;
    /// Counted from 0. The first round is memory's alone, and from the sixth on all rounds run at once.
    int firstRound = 1;
    /// Shown while a round runs on its behalf. A factor without one has no round made for it, and joins the others'.
    std::string_view stage;
    /// Libraries read it at their import.
    bool needsFreshProcess = false;
    /// Its effect may differ each time, or stay away.
    bool mayRace = false;
    /// Other factors move it a little too, so what it changes is claimed for it.
    bool movesWithOthers = false;
    /// Each level moves other elements, so all are tried once one has an effect.
    bool triesEveryLevel = false;
    /// Whether an effect that repeats exactly is only rounding. Null if it never is.
    bool (*isRounding)(Experiment&, const Contrast&) = nullptr;
    /// Asked after the last round: whether it reached the script. It may add an obstacle or a note. Null if it always
    /// does.
    bool (*wasVaried)(Experiment&) = nullptr;
    /// Its own runs give its line.
    bool findsItsOrigins = false;
    /// Without them, its line is that of the step at which two runs part.
    std::optional<FactorSites> sites;
};

/// For the factors that decide the order of a set.
[[nodiscard]] FactorSites setOrderSites();

[[nodiscard]] Factor clockFactor();
[[nodiscard]] Factor schedulingFactor();
[[nodiscard]] Factor addressesFactor();
[[nodiscard]] Factor rngFactor();
[[nodiscard]] Factor listingOrderFactor();
[[nodiscard]] Factor hashSeedFactor();
[[nodiscard]] Factor cpuFeaturesFactor();
[[nodiscard]] Factor threadsFactor();
[[nodiscard]] Factor compiledFactor();

/// In the order in which they are told apart. What may race comes last, or its noise would pass for the next one's
/// effect.
[[nodiscard]] inline std::vector<Factor> allFactors() {
    return {schedulingFactor(), clockFactor(),       rngFactor(),     addressesFactor(), listingOrderFactor(),
            hashSeedFactor(),   cpuFeaturesFactor(), threadsFactor(), compiledFactor()};
}

} // namespace sleuth
