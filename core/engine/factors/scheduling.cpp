#include "core/engine/factors/device_kernels.h"
#include "core/engine/factors/factor.h"
#include "core/engine/factors/rounding.h"
#include "core/engine/plan/proof.h"

namespace sleuth {
namespace {

bool canBeDelayed(const Experiment& experiment) {
    return experiment.traits.isPython && experiment.baseline()->uses.contains(Cause::Scheduling);
}

std::vector<Conditions> delays(const Experiment& experiment, int count) {
    std::vector<Conditions> all;
    for (int level = 1; level <= count; ++level)
        all.push_back(experiment.pinned().with(Cause::Scheduling, level));
    return all;
}

std::vector<Conditions> firstDelays(const Experiment& experiment) {
    return delays(experiment, canBeDelayed(experiment) ? 2 * experiment.budget.runsForARace : 0);
}

/// Each against the baseline.
std::vector<Contrast> delayedRuns(Experiment& experiment, int count) {
    std::vector<Contrast> contrasts;
    for (const RunPtr& run : experiment.once(delays(experiment, count)))
        contrasts.push_back({experiment.baseline(), run});
    return contrasts;
}

/// In how many of the contrasts each differs.
std::map<Subject, int> countDiffering(const Experiment& experiment, const std::vector<Contrast>& contrasts) {
    std::map<Subject, int> counts;
    for (const Contrast& contrast : contrasts)
        for (const Subject& subject : experiment.evidence.comparer.compareWithNoise(contrast).subjects())
            ++counts[subject];
    std::erase_if(counts, [&](const auto& entry) { return experiment.evidence.claimed.contains(entry.first); });
    return counts;
}

std::vector<Contrast> eachAgainstTheFirst(const std::vector<RunPtr>& runs) {
    std::vector<Contrast> contrasts;
    for (std::size_t index = 1; index < runs.size(); ++index)
        contrasts.push_back({runs[0], runs[index]});
    return contrasts;
}

bool onlyRounds(const Experiment& experiment, const std::vector<Contrast>& contrasts, const Subjects& subjects) {
    return std::ranges::all_of(contrasts, [&](const Contrast& contrast) {
        RunDifference difference = experiment.evidence.comparer.compareWithNoise(contrast);
        difference.keepOnly(subjects);
        return !difference.any() || firstChangeRounds(contrast, difference);
    });
}

std::vector<RunPtr> runsTakingTurns(Experiment& experiment) {
    const Conditions inTurns = experiment.pinned().with({.takesTurns = true});
    std::vector<RunPtr> runs = experiment.runs();
    std::erase_if(runs, [&](const RunPtr& run) { return run->conditions != inTurns; });
    return runs.empty()
               ? experiment.run(std::vector(static_cast<std::size_t>(experiment.budget.runsForAFault), inTurns))
               : runs;
}

/// Claims what differs in these contrasts, as far as only delays change it, or it stays the same once threads and
/// workers take turns.
void claimRaces(Experiment& experiment, const std::vector<Contrast>& contrasts, bool areDelayed) {
    if (countDiffering(experiment, contrasts).empty())
        return;
    experiment.repeatBaselineUpTo(experiment.budget.runsForAFault);
    std::vector<RunPtr> equalRuns = experiment.evidence.comparer.repeats();
    equalRuns.insert(equalRuns.begin(), experiment.baseline());
    const std::map<Subject, int> byThemselves = countDiffering(experiment, eachAgainstTheFirst(equalRuns));
    std::optional<std::map<Subject, int>> inTurns;
    const std::map<Subject, int> counts = countDiffering(experiment, contrasts);
    Subjects differing;
    for (const auto& [subject, count] : counts)
        differing.insert(subject);
    const bool allRounds = onlyRounds(experiment, contrasts, differing);
    Subjects raced;
    for (const auto& [subject, count] : counts) {
        // Even in turns, what has finished may be collected in any order, so last bits need no such proof.
        const bool isShown = (areDelayed && count > 1 && !byThemselves.contains(subject)) || allRounds;
        if (!isShown && !inTurns)
            inTurns = countDiffering(experiment, eachAgainstTheFirst(runsTakingTurns(experiment)));
        if (isShown || !inTurns->contains(subject))
            raced.insert(subject);
    }
    if (raced.empty())
        return;
    FactorEvidence& factor = experiment.evidence.factors[Cause::Scheduling];
    factor.rounding = (factor.rounding || factor.contrasts.empty()) && onlyRounds(experiment, contrasts, raced);
    factor.contrasts.insert(factor.contrasts.end(), contrasts.begin(), contrasts.end());
    experiment.claim(Cause::Scheduling, raced);
}

void forceRaces(Experiment& experiment) {
    if (!canBeDelayed(experiment))
        return;
    experiment.listener.stageBegan("Delaying threads and workers");
    const Budget& budget = experiment.budget;
    for (const Contrast& contrast : delayedRuns(experiment, 2 * budget.runsForARace))
        if (experiment.compare(contrast).any())
            experiment.learnNoise(contrast);
    if (!countDiffering(experiment, delayedRuns(experiment, 2 * budget.runsForARace)).empty())
        claimRaces(experiment, delayedRuns(experiment, budget.runsForAFault), true);
}

bool claimWhatIsLeft(Experiment& experiment) {
    claimKernelsThatRound(experiment);
    if (!canBeDelayed(experiment))
        return false;
    const Evidence& evidence = experiment.evidence;
    const auto isUnsteady = [&](const auto& entry) {
        return !entry.second.unconfirmed.empty() || (!entry.second.repeatsExactly && experiment.hasEffect(entry.first));
    };
    // The first delayed runs may have agreed by luck.
    if (!evidence.unaccounted.empty() || std::ranges::any_of(evidence.factors, isUnsteady))
        claimRaces(experiment, delayedRuns(experiment, 3 * experiment.budget.runsForAFault), true);
    claimRaces(experiment, unexplainedContrasts(evidence), false);
    return true;
}

} // namespace

Factor schedulingFactor() {
    return {
        .cause = Cause::Scheduling, .examineFirst = forceRaces, .ownRuns = firstDelays, .wasVaried = claimWhatIsLeft};
}

} // namespace sleuth
