#include "core/analysis/other_factors.h"

#include "core/analysis/rounding.h"

#include <algorithm>

namespace sleuth {
namespace {

FactorEvidence examineThreads(Experiment& experiment, std::vector<Contrast> contrasts) {
    std::erase_if(contrasts, [&](const Contrast& contrast) { return !experiment.compare(contrast).any(); });
    FactorEvidence factor{contrasts};
    bool repeatsExactly = true;
    Subjects seenOnce;
    Subjects seenAgain;
    const auto note = [&](const Contrast& contrast) {
        for (const Subject& subject : experiment.compare(contrast).subjects())
            if (!seenOnce.insert(subject).second)
                seenAgain.insert(subject);
    };
    for (const Contrast& contrast : contrasts) {
        note(contrast);
        const std::size_t repeats = experiment.runsAreCheap() ? 2 : 1;
        for (const RunPtr& repeat : experiment.run(std::vector(repeats, contrast.varied->conditions))) {
            repeatsExactly &= !experiment.compare({contrast.varied, repeat}).any();
            factor.contrasts.push_back({contrast.reference, repeat});
            note(factor.contrasts.back());
        }
    }
    // A race need not show every time, but once could be any flake.
    std::ranges::set_difference(seenOnce, seenAgain, std::inserter(factor.unconfirmed, factor.unconfirmed.end()));
    factor.rounding = repeatsExactly && beginsWithinRounding(experiment, contrasts);
    return factor;
}

} // namespace

bool testHashSeed(Experiment& experiment, RunPtr first, bool scriptUsesHashes) {
    std::vector<RunPtr> moved = experiment.moved({std::move(first)});
    // Under any one seed, a set of two keeps its order half of the time.
    if (moved.empty() && scriptUsesHashes)
        moved = experiment.moved(experiment.run({withHashSeed(2), withHashSeed(3), withHashSeed(4)}));
    if (moved.empty()) {
        experiment.evidence.factors[Cause::HashSeed] = {};
        return true;
    }

    experiment.recheckBaseline();
    const std::vector<RunPtr> fresh = experiment.run({withHashSeed(0), withHashSeed(0)});
    if (experiment.forks() && experiment.changesIn(fresh[0]).any() && !experiment.compare({fresh[0], fresh[1]}).any())
        return false;
    for (const RunPtr& repeat : fresh)
        experiment.evidence.comparer.learnFrom(repeat);
    std::vector<Contrast> contrasts;
    contrasts.reserve(moved.size());
    for (const RunPtr& run : moved)
        contrasts.push_back({experiment.baseline(), run});
    experiment.evidence.factors[Cause::HashSeed] = experiment.confirm(contrasts, 1);
    return true;
}

void testSeedsAndThreads(Experiment& experiment) {
    // A race that shows on two threads may not on three, and the other way round.
    std::vector<Conditions> together{{.seed = 1, .threads = 2}, {.seed = 2, .threads = 3}};
    if (experiment.runsAreCheap())
        together.insert(together.end(), {{.seed = 3, .threads = 2}, {.seed = 4, .threads = 4}});
    const std::vector<RunPtr> moved = experiment.moved(experiment.run(together));

    std::vector<Conditions> seedAlone;
    seedAlone.reserve(moved.size());
    for (const RunPtr& run : moved)
        seedAlone.push_back({.seed = run->conditions.seed});
    const std::vector<RunPtr> reseeded = experiment.run(seedAlone);
    std::vector<Contrast> bySeed;
    std::vector<Contrast> byThreads;
    for (std::size_t index = 0; index < moved.size(); ++index) {
        bySeed.push_back({experiment.baseline(), reseeded[index]});
        byThreads.push_back({reseeded[index], moved[index]});
    }
    FactorEvidence rng = experiment.confirm(bySeed, 2);
    FactorEvidence threads = examineThreads(experiment, byThreads);
    if (!moved.empty())
        experiment.recheckBaseline();
    experiment.evidence.factors[Cause::Rng] = std::move(rng);
    experiment.evidence.factors[Cause::Threads] = std::move(threads);
}

} // namespace sleuth
