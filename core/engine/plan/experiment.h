#pragma once

#include "core/engine/plan/evidence.h"
#include "core/engine/plan/lab.h"

namespace sleuth {

/// What the experiments on all factors share: the baseline, the lab, and the rules of proof.
class Experiment {
public:
    /// Runs the baseline, and beside it the first poisoned run. Of `base`, the process, the seed and the threads
    /// count: they stand in wherever a run's conditions have the default.
    Experiment(Lab& lab, double timeoutSeconds, const Conditions& base);

    Evidence evidence;

    [[nodiscard]] const RunPtr& baseline() const { return evidence.comparer.baseline(); }
    [[nodiscard]] bool forks() const { return baseline()->conditions.process == Process::Forked; }

    /// The nth seed after the baseline's.
    [[nodiscard]] std::uint32_t otherSeed(std::uint32_t nth) const { return baseline()->conditions.seed() + nth; }

    /// Where runs cost next to nothing, more of them are spent on rare effects and on ruling out chance.
    [[nodiscard]] bool runsAreCheap() const;

    [[nodiscard]] std::future<RunPtr> start(Conditions conditions);
    /// In parallel.
    [[nodiscard]] std::vector<RunPtr> run(const std::vector<Conditions>& all);

    [[nodiscard]] RunDifference compare(const Contrast& contrast) const { return evidence.comparer.compare(contrast); }
    [[nodiscard]] RunDifference changesIn(const RunPtr& run) const { return compare({baseline(), run}); }

    /// Those that differ from the baseline. If printed text does, first makes sure that timings are masked.
    [[nodiscard]] std::vector<RunPtr> moved(std::vector<RunPtr> runs);

    /// Repeats the baseline at least once, to catch drift, and until its agreeing with itself is unlikely to be luck.
    void recheckBaseline();

    /// Tells a factor's effects from chance: each must show again in every repeat of a run that showed it.
    /// `sightings` is how often each contrast's conditions have been seen to change something.
    [[nodiscard]] FactorEvidence confirm(const std::vector<Contrast>& contrasts, int sightings);

    /// Call it when all factors are tested. What some run changed, and no factor accounts for, becomes unexplained:
    /// a flake that showed once must not be forgotten because it did not show again.
    void accountForEveryRun();

private:
    [[nodiscard]] int sightingsNeeded(const Conditions& conditions) const;

    Lab& lab_;
    double timeoutSeconds_;
};

} // namespace sleuth
