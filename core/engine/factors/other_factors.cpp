#include "core/engine/factors/other_factors.h"

#include "core/engine/factors/rounding.h"
#include "core/launch/cpu_level.h"

#include <algorithm>

namespace sleuth {
namespace {

FactorEvidence examineThreads(Experiment& experiment, std::vector<Contrast> contrasts) {
    std::erase_if(contrasts, [&](const Contrast& contrast) { return !experiment.compare(contrast).any(); });
    FactorEvidence factor{contrasts};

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
            factor.repeatsExactly &= !experiment.compare({contrast.varied, repeat}).any();
            factor.contrasts.push_back({contrast.reference, repeat});
            note(factor.contrasts.back());
        }
    }
    // A race need not show every time, but once could be any flake.
    std::ranges::set_difference(seenOnce, seenAgain, std::inserter(factor.unconfirmed, factor.unconfirmed.end()));
    factor.rounding = factor.repeatsExactly && beginsWithinRounding(experiment, contrasts);
    return factor;
}

Subjects subjectsOfMemory(const Experiment& experiment) {
    Subjects subjects;
    for (const auto& [cause, factor] : experiment.evidence.factors)
        for (const Contrast& contrast : factor.contrasts)
            if (isMemoryCause(cause))
                subjects.merge(experiment.compare(contrast).subjects());
    return subjects;
}

} // namespace

bool testHashSeed(Experiment& experiment, RunPtr first, bool scriptUsesHashes) {
    std::vector<RunPtr> moved = experiment.moved({std::move(first)});
    if (moved.empty() && scriptUsesHashes)
        moved = experiment.moved(experiment.run(moreHashSeeds()));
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

std::optional<Conditions> testSeedsAndThreads(Experiment& experiment) {
    // With a memory fault in hand there is no need to hunt for more, and its effects would hide the others'.
    const Subjects knownToDependOnMemory = subjectsOfMemory(experiment);
    const bool poisons = std::ranges::all_of(knownToDependOnMemory, [&](const Subject& subject) {
        const Capture* capture = experiment.baseline()->find(subject.captureName);
        return capture && capture->role == Role::Leftover;
    });
    std::vector<Conditions> together;
    // A race that shows on two threads may not on three, and the other way round.
    for (const auto& [threads, fill] :
         {std::pair{2U, Fill::LargeNegative}, {3U, Fill::Nan}, {2U, Fill::Nan}, {4U, Fill::Large}}) {
        if (together.size() < 2 || experiment.runsAreCheap())
            together.push_back(
                wholeHeap(poisons ? fill : Fill::Zero)
                    .with(Cause::Rng, experiment.otherSeed(static_cast<std::uint32_t>(together.size() + 1)))
                    .with(Cause::Threads, threads));
    }
    const std::vector<RunPtr> poisoned = experiment.run(together);
    const auto writesAstray = [&](const RunPtr& run) {
        return !run->heap.strayWrites.empty() && experiment.evidence.strayWrites.empty();
    };
    std::optional<Conditions> suspicious;
    if (const auto stray = std::ranges::find_if(poisoned, writesAstray); stray != poisoned.end())
        suspicious = (*stray)->conditions;

    std::vector<RunPtr> unpoisoned;
    for (const RunPtr& run : experiment.moved(poisoned)) {
        const Conditions plain =
            Conditions().with(Cause::Rng, run->conditions.seed()).with(Cause::Threads, run->conditions.threads());
        unpoisoned.push_back(poisons ? experiment.start(plain).get() : run);
        if (!suspicious &&
            !std::ranges::includes(knownToDependOnMemory, experiment.compare({unpoisoned.back(), run}).subjects()))
            suspicious = run->conditions;
    }
    const std::vector<RunPtr> moved = experiment.moved(unpoisoned);

    std::vector<Conditions> seedAlone;
    seedAlone.reserve(moved.size());
    for (const RunPtr& run : moved)
        seedAlone.push_back(Conditions().with(Cause::Rng, run->conditions.seed()));
    const std::vector<RunPtr> reseeded = experiment.run(seedAlone);
    std::vector<Contrast> bySeed;
    std::vector<Contrast> byThreads;
    for (std::size_t index = 0; index < moved.size(); ++index) {
        bySeed.push_back({experiment.baseline(), reseeded[index]});
        byThreads.push_back({reseeded[index], moved[index]});
    }
    FactorEvidence rng = experiment.confirm(bySeed, 2);
    FactorEvidence threads = examineThreads(experiment, byThreads);
    if (!moved.empty() || suspicious)
        experiment.recheckBaseline();
    if (!threads.repeatsExactly) // Amid a race, two runs differ whatever their heaps hold.
        suspicious.reset();
    experiment.evidence.factors[Cause::Rng] = std::move(rng);
    experiment.evidence.factors[Cause::Threads] = std::move(threads);
    return suspicious;
}

std::string testCpuFeatures(Experiment& experiment) {
    std::vector<Conditions> held;
    for (const CpuLevel level : lowerCpuLevels())
        held.push_back(Conditions{.process = Process::Fresh}.with(Cause::CpuFeatures, level));
    if (held.empty())
        return "instruction sets were not varied: that needs an x86 CPU with AVX";
    const std::vector<RunPtr> runs = experiment.run(held);
    for (const RunPtr& run : runs)
        if (const auto obeys = run->canaries.find("instruction set"); obeys != run->canaries.end() && !obeys->second)
            return "instruction sets were not varied: this torch ignores ATEN_CPU_CAPABILITY";
    std::vector<Contrast> contrasts;
    for (const RunPtr& run : experiment.moved(runs))
        contrasts.push_back({experiment.baseline(), run});
    FactorEvidence factor = experiment.confirm(contrasts, 2);
    factor.rounding = beginsWithinRounding(experiment, contrasts);
    if (experiment.baseline()->libraries.contains("numpy"))
        experiment.evidence.originNotes.emplace_back(
            "Instruction sets were varied for torch and the BLAS libraries, but not for NumPy's own kernels.");
    experiment.evidence.factors[Cause::CpuFeatures] = std::move(factor);
    return "";
}

} // namespace sleuth
