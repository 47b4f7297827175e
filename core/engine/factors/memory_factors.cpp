#include "core/engine/factors/memory_factors.h"

#include <algorithm>

namespace sleuth {
namespace {

Conditions only(Cause cause, Fill fill) {
    return Conditions().with(cause, fill);
}

Conditions allBut(Cause cause, Fill fill) {
    return wholeHeap(fill).with(cause, Fill::Zero);
}

/// Finds which kind of memory is behind the changes in runs that had the whole heap poisoned.
class Split {
public:
    Split(Experiment& experiment, const std::vector<RunPtr>& moved) : experiment_(experiment) {
        std::vector<Conditions> newBlocksOnly;
        newBlocksOnly.reserve(moved.size());
        for (const RunPtr& whole : moved)
            newBlocksOnly.push_back(only(Cause::Uninitialized, whole->conditions.fills().fresh));
        const std::vector<RunPtr> uninitialized = experiment.run(newBlocksOnly);
        for (std::size_t index = 0; index < moved.size(); ++index)
            split(moved[index], uninitialized[index], index == 0);
    }

    std::map<Cause, std::vector<Contrast>> contrasts;

private:
    void split(const RunPtr& whole, const RunPtr& uninitialized, bool first) {
        const Fill fill = whole->conditions.fills().fresh;
        RunDifference explained;
        const auto add = [&](Cause cause, const RunPtr& run) {
            contrasts[cause].push_back({experiment_.baseline(), run});
            explained.include(experiment_.changesIn(run));
        };
        add(Cause::Uninitialized, uninitialized);

        // New blocks explain most changes whole. The rest is still tried once: one NaN can hide another.
        const bool tryTheRest =
            first || !contrasts[Cause::OutOfBounds].empty() || experiment_.compare({uninitialized, whole}).any();
        if (tryTheRest && (!experiment_.changesIn(uninitialized).any() ||
                           experiment_.changesIn(experiment_.start(allBut(Cause::Uninitialized, fill)).get()).any())) {
            const auto runs = experiment_.run({only(Cause::OutOfBounds, fill), only(Cause::UseAfterFree, fill)});
            add(Cause::OutOfBounds, runs[0]);
            add(Cause::UseAfterFree, runs[1]);
        }
        if (!explained.covers(experiment_.changesIn(whole)))
            splitInteraction(whole);
    }

    /// A product of two kinds of garbage is zero while either is. Each kind is then left out in turn.
    void splitInteraction(const RunPtr& whole) {
        const RunPtr repeat = experiment_.start(whole->conditions).get();
        if (!experiment_.changesIn(repeat).covers(experiment_.changesIn(whole))) {
            experiment_.evidence.unrepeatable.push_back({whole, repeat});
            return;
        }
        for (const Cause cause : memoryCauses)
            contrasts[cause].push_back(
                {experiment_.start(allBut(cause, whole->conditions.fills().fresh)).get(), whole});
    }

    Experiment& experiment_;
};

/// What poisoned runs left when they failed can be compared only with runs that failed at the same place.
void pairEqualFailures(std::vector<Contrast>& contrasts, const RunPtr& baseline) {
    std::vector<RunPtr> failed;
    for (const Contrast& contrast : contrasts)
        if (contrast.reference == baseline && !contrast.varied->outcome.sameAs(baseline->outcome))
            failed.push_back(contrast.varied);
    for (std::size_t later = 1; later < failed.size(); ++later) {
        const auto earlier = std::ranges::find_if(
            failed, [&](const RunPtr& run) { return run->outcome.sameAs(failed[later]->outcome); });
        if (*earlier != failed[later])
            contrasts.push_back({*earlier, failed[later]});
    }
}

/// Each must be seen in two runs. A stray byte that equals the fill goes unseen, so there must be three fills.
std::vector<StrayWriteEvidence> strayWritesIn(const std::vector<RunPtr>& poisoned) {
    std::vector<StrayWriteEvidence> confirmed;
    std::map<std::pair<std::uint64_t, bool>, StrayWriteEvidence> seen;
    std::set<std::pair<std::uint64_t, bool>> reported;
    for (const RunPtr& run : poisoned) {
        for (const heap::StrayWrite& write : run->heap.strayWrites) {
            const std::pair kind{write.block.size, write.afterFree};
            const StrayWriteEvidence& first = seen.try_emplace(kind, StrayWriteEvidence{write, run}).first->second;
            if (first.seenIn != run && reported.insert(kind).second)
                confirmed.push_back(write.offset < first.write.offset ? StrayWriteEvidence{write, run} : first);
        }
    }
    return confirmed;
}

} // namespace

void adoptMemoryEvidence(Evidence& evidence, const Evidence& other) {
    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    for (const auto& [cause, theirs] : other.factors) {
        FactorEvidence& ours = evidence.factors[cause];
        append(ours.contrasts, theirs.contrasts);
        ours.unconfirmed.insert(theirs.unconfirmed.begin(), theirs.unconfirmed.end());
        // The other baseline's noise, which ours knows nothing of, would pass for this factor's effect.
        for (const RunPtr& repeat : other.comparer.repeats())
            ours.unconfirmed.merge(evidence.comparer.compare({other.comparer.baseline(), repeat}).subjects());
    }
    append(evidence.unrepeatable, other.unrepeatable);
    append(evidence.origins, other.origins);
    append(evidence.originNotes, other.originNotes);
    if (evidence.strayWrites.empty())
        evidence.strayWrites = other.strayWrites;
}

void testMemoryFactors(Experiment& experiment) {
    // Every fill has a blind spot: a finite one vanishes times zero, and a comparison swallows a NaN.
    // The baseline's repeat comes last, so that whatever drifts with time has drifted in it too.
    std::vector<RunPtr> poisoned =
        experiment.run({wholeHeap(Fill::Large), wholeHeap(Fill::Random), wholeHeap(Fill::LargeNegative), {}});
    experiment.evidence.comparer.learnFrom(poisoned.back());
    poisoned.pop_back();
    poisoned.insert(poisoned.begin(), experiment.evidence.canaryRun);

    experiment.evidence.strayWrites = strayWritesIn(poisoned);

    std::map<Cause, FactorEvidence> factors;
    if (const std::vector<RunPtr> moved = experiment.moved(poisoned); !moved.empty()) {

        for (const auto& [cause, contrasts] : Split(experiment, moved).contrasts) {
            factors[cause] = experiment.confirm(contrasts, 2);
            pairEqualFailures(factors[cause].contrasts, experiment.baseline());
        }
        experiment.recheckBaseline();
    }
    for (const Cause cause : memoryCauses)
        experiment.evidence.factors[cause] = factors[cause];
}

} // namespace sleuth
