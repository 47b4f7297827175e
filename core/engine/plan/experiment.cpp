#include "core/engine/plan/experiment.h"

#include <algorithm>

namespace sleuth {
namespace {

Conditions onBase(Conditions conditions, const Conditions& base) {
    if (conditions.process == Process::Forked)
        conditions.process = base.process;
    if (conditions.seed() == 0)
        conditions.levels[Cause::Rng] = base.seed();
    if (conditions.threads() == 1)
        conditions.levels[Cause::Threads] = base.threads();
    return conditions;
}

Evidence firstRuns(Lab& lab, double timeoutSeconds, const Conditions& base) {
    auto baseline = lab.start(onBase({}, base), timeoutSeconds);
    auto canary = lab.start(onBase(wholeHeap(Fill::Nan), base), timeoutSeconds);
    return {.comparer = Comparer(baseline.get()), .canaryRun = canary.get()};
}

} // namespace

Experiment::Experiment(Lab& lab, double timeoutSeconds, const Conditions& base)
    : evidence(firstRuns(lab, timeoutSeconds, base)), lab_(lab), timeoutSeconds_(timeoutSeconds) {}

bool Experiment::runsAreCheap() const {
    return baseline()->seconds < 0.5;
}

std::future<RunPtr> Experiment::start(Conditions conditions) {
    conditions = onBase(conditions, baseline()->conditions);
    // Garbage can keep a loop from ending, and each such run would cost the whole timeout.
    const bool poisoned = conditions.fills() != Fills{};
    const double slowdown = conditions.isAuxiliary() ? 100 : 20;
    return lab_.start(conditions,
                      poisoned ? std::min(timeoutSeconds_, 10 + slowdown * baseline()->seconds) : timeoutSeconds_);
}

std::vector<RunPtr> Experiment::run(const std::vector<Conditions>& all) {
    std::vector<std::future<RunPtr>> started;
    started.reserve(all.size());
    for (const Conditions& conditions : all)
        started.push_back(start(conditions));
    std::vector<RunPtr> runs;
    runs.reserve(all.size());
    for (auto& future : started)
        runs.push_back(future.get());
    return runs;
}

std::vector<RunPtr> Experiment::moved(std::vector<RunPtr> runs) {
    const auto changesText = [this](const RunPtr& run) { return changesIn(run).text.has_value(); };
    // Two quick baselines may both print "took 0.01 s" where a poisoned run, being slower, does not.
    const bool restsOnMaskedText = baseline()->captures.empty() && evidence.comparer.maskedLine();
    if (!evidence.comparer.knowsTimings() && (restsOnMaskedText || std::ranges::any_of(runs, changesText))) {
        const RunPtr retimed = start({.instruments = {.jumpingClock = 1}}).get();
        evidence.comparer.learnFrom(retimed);
        if (restsOnMaskedText || changesText(retimed))
            evidence.comparer.learnFrom(start({.instruments = {.jumpingClock = 2}}).get());
    }
    std::erase_if(runs, [this](const RunPtr& run) { return !changesIn(run).any(); });
    return runs;
}

int Experiment::sightingsNeeded(const Conditions& conditions) const {
    // Whatever a flake's odds, it passes n varied runs and n baselines with a chance of at most 4^-n.
    const bool hangs = evidence.canaryRun->outcome.kind == Outcome::Kind::TimedOut && conditions.fills() != Fills{};
    if (conditions.process != Process::Forked || hangs)
        return 3;
    return runsAreCheap() ? 6 : 4;
}

void Experiment::recheckBaseline() {
    const int lacking =
        sightingsNeeded(baseline()->conditions) - 1 - static_cast<int>(evidence.comparer.repeats().size());
    for (const RunPtr& repeat : run(std::vector<Conditions>(static_cast<std::size_t>(std::max(1, lacking)))))
        evidence.comparer.learnFrom(repeat);
}

void Experiment::accountForEveryRun() {
    std::vector<Contrast> known = evidence.unrepeatable;
    for (const auto& [cause, factor] : evidence.factors)
        known.insert(known.end(), factor.contrasts.begin(), factor.contrasts.end());
    Subjects accounted{{Subject::Kind::Text}}; // Text that varies by itself is masked, not reported.
    for (const Contrast& contrast : known)
        accounted.merge(compare(contrast).subjects());
    // A run that a factor ends early lacks whatever comes later, at another place for each fill.
    if (accounted.contains({Subject::Kind::Outcome}))
        return;
    for (const RunPtr& run : lab_.finishedRuns()) {
        if (run->number < baseline()->number || run->conditions.isAuxiliary())
            continue;
        Subjects changed = changesIn(run).subjects();
        if (std::ranges::includes(accounted, changed))
            continue;
        std::erase_if(changed, [&](const Subject& subject) { return accounted.contains(subject); });
        evidence.unaccounted.push_back({{baseline(), run}, changed});
        accounted.merge(changed);
    }
}

FactorEvidence Experiment::confirm(const std::vector<Contrast>& contrasts, int sightings) {
    FactorEvidence factor{contrasts};
    Subjects confirmed;
    for (const Contrast& contrast : contrasts) {
        Subjects claimed = compare(contrast).subjects();
        std::erase_if(claimed, [&](const Subject& subject) { return confirmed.contains(subject); });
        if (claimed.empty())
            continue;
        factor.unconfirmed.insert(claimed.begin(), claimed.end());
        const Conditions& conditions = contrast.varied->conditions;
        const auto count = static_cast<std::size_t>(std::max(1, sightingsNeeded(conditions) - sightings));
        for (const RunPtr& repeat : run(std::vector(count, conditions))) {
            Subjects seen = compare({contrast.reference, repeat}).subjects();
            // Where text is noisy, a word that the mask missed differs in every run, but not in the same way.
            if (evidence.comparer.maskedLine() && compare({contrast.varied, repeat}).text)
                seen.erase({Subject::Kind::Text});
            std::erase_if(claimed, [&](const Subject& subject) { return !seen.contains(subject); });
        }
        confirmed.insert(claimed.begin(), claimed.end());
    }
    std::erase_if(factor.unconfirmed, [&](const Subject& subject) { return confirmed.contains(subject); });
    return factor;
}

} // namespace sleuth
