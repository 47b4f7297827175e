#include "core/engine/plan/experiment.h"

#include <utility>

namespace sleuth {
namespace {

Evidence firstRuns(Lab& lab, const Request& request, Process process) {
    const Conditions pinned = Conditions{.process = process}.with(Cause::Rng, request.seed);
    auto baseline = lab.start(pinned, request.timeoutSeconds);
    auto canary = lab.start(wholeHeap(Fill::Nan, pinned), request.timeoutSeconds);
    return {.comparer = Comparer(baseline.get()), .canaryRun = canary.get()};
}

} // namespace

Conditions Poison::addedTo(const Conditions& conditions, Fill fill) const {
    return isHarmless ? wholeHeap(fill, conditions).with({.selection = sparing}) : conditions;
}

Experiment::Experiment(Lab& lab, const Request& request, ScenarioTraits traits, const PlanListener& listener,
                       Process process)
    : request(request), traits(traits), listener(listener), evidence(firstRuns(lab, request, process)),
      budget(Budget::forRunsOf(baseline()->seconds)), lab_(lab) {}

std::vector<RunPtr> Experiment::runs() const {
    std::vector<RunPtr> all = lab_.finishedRuns();
    std::erase_if(all, [this](const RunPtr& run) { return run->number < baseline()->number; });
    return all;
}

double Experiment::timeoutFor(const Conditions& conditions) const {
    // Garbage can keep a loop from ending, and each such run would cost the whole timeout.
    const double slowdown = conditions.isAuxiliary() ? 100 : 20;
    return conditions.fills() == Fills{} ? request.timeoutSeconds
                                         : std::min(request.timeoutSeconds, 10 + slowdown * baseline()->seconds);
}

std::vector<RunPtr> Experiment::run(const std::vector<Conditions>& all) {
    std::vector<std::future<RunPtr>> started;
    started.reserve(all.size());
    for (const Conditions& conditions : all)
        started.push_back(lab_.start(conditions, timeoutFor(conditions)));
    std::vector<RunPtr> finished(all.size());
    std::ranges::transform(started, finished.begin(), &std::future<RunPtr>::get);
    return finished;
}

std::vector<RunPtr> Experiment::once(const std::vector<Conditions>& all) {
    std::vector<RunPtr> known = runs();
    std::vector<Conditions> lacking = all;
    std::erase_if(lacking,
                  [&](const Conditions& wanted) { return std::ranges::count(known, wanted, &Run::conditions); });
    std::ranges::copy(run(lacking), std::back_inserter(known));
    std::vector<RunPtr> found(all.size());
    std::ranges::transform(all, found.begin(), [&](const Conditions& wanted) {
        return *std::ranges::find(known, wanted, &Run::conditions);
    });
    return found;
}

bool Experiment::agree(const RunPtr& one, const RunPtr& other) const {
    return std::ranges::includes(poison.scratch, compare({one, other}).subjects());
}

void Experiment::repeatBaseline(int times) {
    for (const RunPtr& repeat : run(std::vector(static_cast<std::size_t>(std::max(0, times)), pinned())))
        evidence.comparer.learnFrom(repeat);
}

void Experiment::learnLikelyNoise(const Contrast& contrast) {
    const RunDifference difference = compare(contrast);
    const bool processesDiffer = contrast.reference->conditions.process != contrast.varied->conditions.process;
    if ((difference.text && difference.captures.empty()) || (processesDiffer && difference.any()))
        learnNoise(contrast);
}

void Experiment::learnNoise(const Contrast& contrast) {
    Comparer& comparer = evidence.comparer;
    if (comparer.repeats().empty()) {
        repeatBaseline(1);
        // Noise may strike other elements each time.
        if (!comparer.compareWithNoise({baseline(), comparer.repeats()[0]}).captures.empty())
            repeatBaselineUpTo(budget.runsForAFault);
    }
    // Two quick baselines may both print "took 0.01 s" where a poisoned run, being slower, does not.
    const bool restsOnMaskedText = baseline()->captures.empty() && comparer.maskedLine();
    if (!comparer.knowsTimings() && (restsOnMaskedText || compare(contrast).text)) {
        const RunPtr retimed = run(pinned().with({.jumpingClock = 1}));
        comparer.learnFrom(retimed);
        if (restsOnMaskedText || changesIn(retimed).text)
            comparer.learnFrom(run(pinned().with({.jumpingClock = 2})));
    }
    if (contrast.reference->conditions.process != contrast.varied->conditions.process && compare(contrast).any())
        checkFreshProcesses();
}

void Experiment::checkFreshProcesses() {
    if (std::exchange(knowsFreshProcesses_, true))
        return;
    const std::vector<RunPtr> fresh = run(std::vector(2, Conditions{pinned().levels, Process::Fresh}));
    if (changesIn(fresh[0]).any() && !compare({fresh[0], fresh[1]}).any()) {
        repeatBaseline(budget.runsForAFault - 1); // Else a flake, or the passing of time, could look the same.
        if (changesIn(fresh[0]).any())
            throw ForkingMisleads();
    }
    for (const RunPtr& repeat : fresh)
        evidence.comparer.learnFrom(repeat);
}

void Experiment::addEffect(Cause cause, const Contrast& contrast) {
    if (!compare(contrast).any())
        return;
    std::vector<Contrast>& known = evidence.factors[cause].contrasts;
    if (std::ranges::count(known, contrast) == 0)
        known.push_back(contrast);
}

bool Experiment::hasEffect(Cause cause) const {
    const auto factor = evidence.factors.find(cause);
    return factor != evidence.factors.end() &&
           std::ranges::any_of(factor->second.contrasts, [&](const Contrast& contrast) {
               return !std::ranges::includes(factor->second.unconfirmed, compare(contrast).subjects());
           });
}

void Experiment::note(Message message) {
    if (std::ranges::count(evidence.notes, message) == 0)
        evidence.notes.push_back(std::move(message));
}

} // namespace sleuth
