#include "core/engine/plan/experiment.h"

#include "core/engine/plan/split.h"
#include "core/model/suite.h"

#include <utility>

namespace sleuth {
namespace {

Evidence firstRuns(Lab& lab, const Request& request, const Conditions& pinned) {
    const std::vector<RunPtr> runs =
        lab.run({{pinned, request.timeoutSeconds}, {wholeHeap(Fill::Nan, pinned), request.timeoutSeconds}});
    return {.comparer = Comparer(runs[0]), .canaryRun = runs[1]};
}

double timeoutFor(const Conditions& conditions, const Run& baseline, double limitSeconds) {
    // Garbage, a delay or another clock can keep a loop from ending, and each such run would cost the whole timeout.
    const double slowdown = conditions.isAuxiliary() ? 100 : 20;
    const bool isDisturbed =
        conditions.fills() != Fills{} || conditions.instruments.jumpingClock != 0 ||
        conditions.instruments.takesTurns || conditions.instruments.variedUses ||
        (conditions.instruments.stepWatch && !conditions.instruments.stepWatch->mendedLines.empty()) ||
        conditions.levels[Cause::Scheduling] != 0 ||
        (conditions.clockLevel() != baseline.conditions.clockLevel() && conditions.clockLevel() != ClockLevel::Real);
    // Watching makes a run slower, which must not count against the script.
    const double longest = limitSeconds + (conditions.isAuxiliary() ? 5 * baseline.seconds : 0);
    return isDisturbed ? std::min(longest, 10 + slowdown * baseline.seconds) : longest;
}

std::vector<Lab::Order> ordersFor(const std::vector<Conditions>& all, const Run& baseline, double limitSeconds) {
    std::vector<Lab::Order> orders;
    orders.reserve(all.size());
    for (const Conditions& conditions : all)
        orders.push_back({conditions, timeoutFor(conditions, baseline, limitSeconds)});
    return orders;
}

} // namespace

Conditions Poison::addedTo(const Conditions& conditions, Fill fill) const {
    return isHarmless ? wholeHeap(fill, conditions).with({.selection = sparing}) : conditions;
}

Experiment::Experiment(Lab& lab, const Request& request, ScenarioTraits traits, const PlanListener& listener,
                       const Conditions& pinned)
    : request(request), traits(traits), listener(listener),
      evidence(firstRuns(lab, request, pinned.with(Cause::Rng, request.seed))),
      budget(Budget::forRunsOf(baseline()->seconds)), lab_(lab) {}

std::vector<RunPtr> Experiment::runs() const {
    std::vector<RunPtr> all = lab_.finishedRuns();
    std::erase_if(all, [this](const RunPtr& run) { return run->number < baseline()->number; });
    return all;
}

std::vector<RunPtr> runSideBySide(Lab& lab, const std::vector<Conditions>& all, const Run& baseline,
                                  double limitSeconds) {
    return lab.run(ordersFor(all, baseline, limitSeconds));
}

void Experiment::expect(std::vector<Conditions> soon, int others) {
    soon.insert(soon.end(), expectedInAnyCase.begin(), expectedInAnyCase.end());
    const std::vector<RunPtr> known = runs();
    std::erase_if(soon, [&](const Conditions& wanted) { return std::ranges::count(known, wanted, &Run::conditions); });
    lab_.expect(ordersFor(soon, *baseline(), request.timeoutSeconds), others);
}

std::vector<RunPtr> Experiment::run(const std::vector<Conditions>& all) {
    std::vector<RunPtr> finished = runSideBySide(lab_, all, *baseline(), request.timeoutSeconds);
    const std::vector<RunPtr> known = runs();
    for (const RunPtr& run : finished) {
        const RunPtr& first = *std::ranges::find(known, run->conditions, &Run::conditions);
        if (first == run || run->conditions.process == Process::Natural || run->conditions.isAuxiliary())
            continue;
        evidence.comparer.learnFromTwins({first, run});
        if (evidence.comparer.compareWithNoise({first, run}).any())
            showTimings();
    }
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
    const auto isTiming = [this](const auto& entry) {
        return evidence.comparer.timings().captures().contains(entry.first);
    };
    if (difference.any() &&
        (processesDiffer || (!difference.outcome && std::ranges::all_of(difference.captures, isTiming))))
        learnNoise(contrast);
}

void Experiment::learnNoise(const Contrast& contrast) {
    Comparer& comparer = evidence.comparer;
    if (comparer.repeats().empty()) {
        repeatBaseline(1);
        // Noise may strike other elements each time.
        if (comparer.compareWithNoise({baseline(), comparer.repeats()[0]}).any())
            repeatBaselineUpTo(budget.runsForAFault);
    }
    if (compare(contrast).any() &&
        (!comparer.timings().empty() || !traits.isPython || pinned().clockLevel() == ClockLevel::Real))
        showTimings();
    if (contrast.reference->conditions.process != contrast.varied->conditions.process && compare(contrast).any())
        checkFreshProcesses();
}

void Experiment::showTimings() {
    if (baseline()->uses.contains(Cause::Clock) && !std::exchange(hasShownTimings_, true))
        evidence.comparer.learnTimings(run(pinned().with({.jumpingClock = 1})), Timings::Sign::Jump);
}

void Experiment::checkPinnedClock() {
    const auto countFailures = [](const Run& run) {
        const auto failed = [](const auto& entry) { return fails(entry.second); };
        return std::pair(!run.outcome.finished(), std::ranges::count_if(run.tests, failed));
    };
    if (countFailures(*baseline()) == countFailures(Run()) || !baseline()->uses.contains(Cause::Clock) ||
        pinned().clockLevel() == ClockLevel::Real)
        return;
    if (countFailures(*run(pinned().with(Cause::Clock, ClockLevel::Real))) < countFailures(*baseline()))
        throw PinnedClockBreaks();
}

void Experiment::checkFreshProcesses() {
    if (std::exchange(knowsFreshProcesses_, true))
        return;
    const std::vector<RunPtr> fresh = run(std::vector(2, Conditions{pinned().levels, Process::Fresh}));
    if (changesIn(fresh[0]).any() && !compare({fresh[0], fresh[1]}).any()) {
        claimWhatMovesWithOthers(*this);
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

void Experiment::claim(Cause cause, const Subjects& subjects) {
    for (const Subject& subject : subjects)
        evidence.claimed.try_emplace(subject, cause);
    for (const Contrast& contrast : evidence.factors[cause].contrasts)
        evidence.comparer.addNoise(contrast, subjects);
}

bool Experiment::hasEffect(Cause cause) const {
    if (std::ranges::any_of(evidence.claimed, [&](const auto& entry) { return entry.second == cause; }))
        return true;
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
