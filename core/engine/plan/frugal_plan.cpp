#include "core/engine/plan/frugal_plan.h"

#include "core/engine/factors/audit.h"
#include "core/engine/factors/other_factors.h"
#include "core/engine/origins/shortcut.h"
#include "core/engine/origins/site.h"

namespace sleuth {

Conditions FrugalPlan::poisoned(Fill fill) const {
    Conditions conditions = wholeHeap(fill);
    if (known_.sparedCount > 0)
        conditions.instruments.selection = known_;
    return conditions;
}

void FrugalPlan::repeatBaselineOnce() {
    if (Comparer& comparer = experiment_.evidence.comparer; comparer.repeats().empty())
        comparer.learnFrom(experiment_.start({}).get());
}

bool FrugalPlan::differs(const Contrast& contrast) {
    const RunDifference difference = experiment_.compare(contrast);
    if (!difference.text || !difference.captures.empty())
        return difference.any();
    // Text alone may be a timing.
    repeatBaselineOnce();
    static_cast<void>(experiment_.moved({contrast.varied}));
    return experiment_.compare(contrast).any();
}

bool FrugalPlan::forgetMemory() {
    Evidence& evidence = experiment_.evidence;
    for (const Cause cause : memoryCauses)
        evidence.factors.erase(cause);
    evidence.origins.clear();
    return false;
}

bool FrugalPlan::chaseOrigins(RunPtr run, const std::function<void()>& onOrigin) {
    Evidence& evidence = experiment_.evidence;
    const Fill fill = run->conditions.fills().fresh;
    RunDifference seen;
    RunDifference explained;
    while (run->heap.strayWrites.empty()) {
        if (!differs({experiment_.baseline(), run}))
            return explained.covers(seen);
        repeatBaselineOnce();
        if (!traits_.findsOrigins || known_.sparedCount == known_.spared.size() || baselineVaries())
            return false;
        // Else the search would follow a timing that is printed before the first bad result.
        if (evidence.comparer.maskedLine())
            static_cast<void>(experiment_.moved({run}));
        // Garbage that so far reaches only a leftover must meet every fill, seed and thread count, so it is not spared.
        if (!changesAResult(experiment_.changesIn(run), *experiment_.baseline()))
            return false;
        seen.include(experiment_.changesIn(run));
        std::optional<UnwrittenSite> found = findUnwrittenSite(experiment_, run, traits_.isPython);
        if (!found)
            return false;
        known_.spared.at(known_.sparedCount++) = found->site;

        Conditions otherFill = found->alone->conditions;
        otherFill = otherFill.with(Cause::Uninitialized, fill == Fill::Nan ? Fill::Large : Fill::Nan);
        const auto add = [&](const RunPtr& alone) {
            Contrast contrast{experiment_.baseline(), alone};
            evidence.factors[Cause::Uninitialized].contrasts.push_back(contrast);
            explained.include(experiment_.compare(contrast));
            return contrast;
        };
        OriginEvidence& origin = addOrigin(evidence, std::move(found->origin), {add(found->alone)});
        onOrigin();
        const auto runs = experiment_.run({otherFill, poisoned(fill)});
        origin.contrasts.push_back(add(runs[0]));
        run = runs[1];
    }
    return false;
}

bool FrugalPlan::baselineVaries() const {
    return std::ranges::any_of(experiment_.evidence.comparer.repeats(), [this](const RunPtr& repeat) {
        const RunDifference noise = experiment_.evidence.comparer.compareWithNoise({experiment_.baseline(), repeat});
        return !noise.captures.empty() || noise.outcome;
    });
}

bool FrugalPlan::testMemory(const std::function<void()>& onOrigin) {
    Evidence& evidence = experiment_.evidence;
    if (!chaseOrigins(evidence.canaryRun, onOrigin))
        return forgetMemory();
    // With a fault in hand, the second fill waits for the run that varies the seeds.
    if (known_.sparedCount == 0) {
        if (!chaseOrigins(experiment_.start(poisoned(Fill::Large)).get(), onOrigin))
            return forgetMemory();
        nextFill_ = Fill::Random;
    }
    if (baselineVaries())
        return forgetMemory();
    for (const Cause cause : memoryCauses)
        evidence.factors.try_emplace(cause);
    return true;
}

bool FrugalPlan::testSeeds() {
    Conditions joint = poisoned(nextFill_);
    joint.levels[Cause::Rng] = experiment_.otherSeed(1);
    if (traits_.isPython) {
        joint.levels[Cause::HashSeed] = 1;
        joint.process = Process::Fresh;
    }
    const RunPtr run = experiment_.start(joint).get();
    FactorEvidence rng;
    reference_ = experiment_.baseline();
    if (differs({reference_, run})) {
        reference_ = experiment_.start(Conditions().with(Cause::Rng, joint.seed())).get();
        if (differs({reference_, run}))
            return forgetMemory();
        rng.contrasts.push_back({experiment_.baseline(), reference_});
    }
    const bool hashesMatter = traits_.usesHashes && !experiment_.moved(experiment_.run(moreHashSeeds())).empty();
    if (!run->heap.strayWrites.empty() || hashesMatter || baselineVaries())
        return forgetMemory();
    experiment_.evidence.factors[Cause::HashSeed] = {};
    experiment_.evidence.factors[Cause::Rng] = std::move(rng);
    return true;
}

bool FrugalPlan::testThreads() {
    const std::uint32_t seed = reference_->conditions.seed();
    FactorEvidence factor{.rounding = true};
    for (const auto& [threads, fill] : {std::pair{2U, Fill::LargeNegative}, {3U, Fill::Nan}}) {
        Conditions joint = poisoned(fill);
        joint.levels[Cause::Threads] = threads;
        joint.levels[Cause::Rng] = reference_ == experiment_.baseline() ? experiment_.otherSeed(2) : seed;
        const RunPtr run = experiment_.start(joint).get();
        if (!run->heap.strayWrites.empty())
            return false;
        if (!differs({reference_, run}))
            continue;
        const Contrast contrast{
            reference_, experiment_.start(Conditions().with(Cause::Rng, seed).with(Cause::Threads, threads)).get()};
        if (differs({contrast.varied, run}))
            return false;
        factor.contrasts.push_back(contrast);
        if (staysWithinRounding(experiment_, contrast))
            continue;
        // The audit tries both counts, so it stands in for the runs on three threads.
        Conditions audited = poisoned(Fill::Nan);
        audited.levels[Cause::Rng] = seed;
        audited.levels[Cause::Threads] = 3;
        const std::optional<bool> rounds = auditOperators(experiment_, reference_, audited);
        if (!rounds)
            return false;
        factor.rounding = *rounds;
        break;
    }
    experiment_.evidence.factors[Cause::Threads] = std::move(factor);
    return true;
}

} // namespace sleuth
