#include "core/engine/plan/proof.h"

#include <span>

namespace sleuth {
namespace {

const Subject printedText{Subject::Kind::Text};

int runsNeeded(const Experiment& experiment, Cause cause, const Run& varied) {
    const bool isHarmless = cause == Cause::Rng || experiment.evidence.factors.at(cause).rounding;
    const int needed = isHarmless ? experiment.budget.runsForTheHarmless : experiment.budget.runsForAFault;
    // Each of these costs an import, or a whole timeout.
    const bool isDear = varied.conditions.process == Process::Fresh ||
                        experiment.evidence.canaryRun->outcome.kind == Outcome::Kind::TimedOut;
    return isDear ? std::min(needed, 3) : needed;
}

std::map<Subject, int> countChanges(const Experiment& experiment, const FactorEvidence& factor) {
    std::map<Subject, std::set<RunPtr>> changedIn;
    for (const auto* contrasts : {&factor.contrasts, &factor.repeats})
        for (const Contrast& contrast : *contrasts)
            for (const Subject& subject : experiment.compare(contrast).subjects())
                changedIn[subject].insert(contrast.varied);
    std::map<Subject, int> counts;
    for (const auto& [subject, runs] : changedIn)
        counts[subject] = static_cast<int>(runs.size());
    return counts;
}

/// How many runs speak against a flake where the cause is pinned or its sites are spared.
int countRunsWithout(Cause cause, const std::vector<RunPtr>& steady, const Evidence& evidence) {
    const auto lacksIt = [&](const RunPtr& run) {
        const auto& selection = run->conditions.instruments.selection;
        return run->conditions.levels[cause] == evidence.comparer.baseline()->conditions.levels[cause] ||
               (selection && selection->sparedCount > 0);
    };
    // A run that another factor moved does so too, if it repeated exactly.
    const auto repeated = [&](const auto& other) {
        return other.first != cause && !isMemoryCause(other.first) && !other.second.repeats.empty();
    };
    return static_cast<int>(std::ranges::count_if(steady, lacksIt) + std::ranges::count_if(evidence.factors, repeated));
}

} // namespace

void confirm(Experiment& experiment, Cause cause, bool mayRace) {
    if (!experiment.evidence.factors.contains(cause))
        return;
    FactorEvidence& factor = experiment.evidence.factors.at(cause);
    const bool textIsNoisy = experiment.evidence.comparer.hasNoisyText();
    const std::vector<Contrast> contrasts = factor.contrasts;
    for (const Contrast& contrast : std::span(contrasts).subspan(factor.confirmedCount)) {
        Subjects claimed = experiment.compare(contrast).subjects();
        std::erase_if(claimed, [&](const Subject& subject) { return factor.unconfirmed.contains(subject); });
        std::map<Subject, int> counts = countChanges(experiment, factor);
        int lacking = textIsNoisy && claimed.contains(printedText) ? 1 : 0;
        for (const Subject& subject : claimed)
            lacking = std::max(lacking, runsNeeded(experiment, cause, *contrast.varied) - counts[subject]);

        for (const RunPtr& repeat :
             experiment.run(std::vector(static_cast<std::size_t>(lacking), contrast.varied->conditions))) {
            (mayRace ? factor.contrasts : factor.repeats).push_back({contrast.reference, repeat});
            Subjects unsteady = experiment.compare({contrast.varied, repeat}).subjects();
            // A word that the mask missed differs in every run, but not in the same way.
            if (textIsNoisy && unsteady.erase(printedText) > 0)
                factor.unconfirmed.insert(printedText);
            factor.repeatsExactly &= unsteady.empty();
            if (!mayRace)
                std::ranges::set_difference(claimed, experiment.compare({contrast.reference, repeat}).subjects(),
                                            std::inserter(factor.unconfirmed, factor.unconfirmed.end()));
        }
    }
    factor.confirmedCount = factor.contrasts.size();
    factor.rounding &= factor.repeatsExactly;
    for (const auto& [subject, count] : countChanges(experiment, factor))
        if (count < 2)
            factor.unconfirmed.insert(subject);
}

void confirmBaseline(Experiment& experiment) {
    const Evidence& evidence = experiment.evidence;
    std::vector<RunPtr> steady = experiment.runs();
    std::erase_if(steady, [&](const RunPtr& run) {
        return run->conditions.instruments.cut || !run->conditions.isSameProgramAs(experiment.pinned()) ||
               !experiment.agree(experiment.baseline(), run);
    });
    const int latest = (*std::ranges::max_element(steady, {}, &Run::placeInTime))->placeInTime;
    // Where something has come and gone, the runs that agree with the baseline may be the lucky ones.
    const auto cameAndWent = [](const auto& entry) { return !entry.second.unconfirmed.empty(); };
    const bool isFlaky = !evidence.unrepeatable.empty() || std::ranges::any_of(evidence.factors, cameAndWent);
    int lacking =
        isFlaky ? 2 * experiment.budget.runsForAFault - 1 - static_cast<int>(evidence.comparer.repeats().size()) : 0;
    for (const auto& [cause, factor] : evidence.factors) {
        if (cause == Cause::Scheduling) // It has its own proof.
            continue;
        const int without = countRunsWithout(cause, steady, evidence);
        for (const Contrast& contrast : factor.contrasts)
            lacking = std::max({lacking, contrast.varied->placeInTime > latest ? 1 : 0,
                                runsNeeded(experiment, cause, *experiment.baseline()) - without});
    }
    experiment.repeatBaseline(lacking);
}

void accountForEveryRun(Experiment& experiment) {
    Evidence& evidence = experiment.evidence;
    std::vector<Contrast> known = evidence.unrepeatable;
    for (const auto& [cause, factor] : evidence.factors)
        known.insert(known.end(), factor.contrasts.begin(), factor.contrasts.end());
    Subjects accounted;
    for (const Contrast& contrast : known)
        accounted.merge(experiment.compare(contrast).subjects());
    // A run that a factor ends early lacks whatever comes later, at another place for each fill.
    if (accounted.contains({Subject::Kind::Outcome}))
        return;
    for (const RunPtr& run : experiment.runs()) {
        const Instruments& instruments = run->conditions.instruments;
        if ((instruments != Instruments{} && instruments != Instruments{.selection = experiment.poison.sparing}) ||
            !run->conditions.isSameProgramAs(experiment.pinned()))
            continue;
        Subjects changed = experiment.changesIn(run).subjects();
        std::erase_if(changed, [&](const Subject& subject) { return accounted.contains(subject); });
        if (changed.empty())
            continue;
        evidence.unaccounted.push_back({{experiment.baseline(), run}, changed});
        accounted.merge(changed);
    }
}

std::vector<Contrast> unexplainedContrasts(const Evidence& evidence) {
    std::vector<Contrast> contrasts = evidence.unrepeatable;
    for (const RunPtr& repeat : evidence.comparer.repeats())
        contrasts.push_back({evidence.comparer.baseline(), repeat});
    return contrasts;
}

} // namespace sleuth
