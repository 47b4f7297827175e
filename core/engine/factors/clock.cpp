#include "core/engine/factors/factor.h"
#include "core/engine/plan/proof.h"

namespace sleuth {
namespace {

using Sign = Timings::Sign;

bool readsTheClock(const Experiment& experiment) {
    return experiment.baseline()->uses.contains(Cause::Clock) && experiment.pinned().clockLevel() == ClockLevel::Pinned;
}

std::vector<Conditions> otherClocks(const Experiment& experiment) {
    if (!readsTheClock(experiment))
        return {};
    const Conditions& pinned = experiment.pinned();
    return {pinned.with(Cause::Clock, ClockLevel::Earlier), pinned.with(Cause::Clock, ClockLevel::Faster)};
}

RunPtr runUnder(Experiment& experiment, ClockLevel level) {
    return experiment.once(experiment.pinned().with(Cause::Clock, level));
}

/// Only lines that give the same seeds in equal runs count.
bool seedsFollow(Experiment& experiment, const RunPtr& run) {
    const auto& ours = experiment.baseline()->clock.seeds;
    if (ours == run->clock.seeds)
        return false;
    experiment.repeatBaselineUpTo(2);
    const auto& again = experiment.evidence.comparer.repeats()[0]->clock.seeds;
    return std::ranges::any_of(ours, [&](const auto& entry) {
        return std::ranges::count(again, entry) > 0 && std::ranges::count(run->clock.seeds, entry) == 0;
    });
}

std::uint64_t readingsAt(std::size_t line, const RunPtr& run) {
    const auto found = run->clock.readings.find(line);
    return found == run->clock.readings.end() ? 0 : found->second;
}

/// The lines that a faster clock gets to less often, as it does in a loop that ends by the time.
std::vector<std::size_t> linesCutShort(const Experiment& experiment, const RunPtr& faster) {
    std::vector<std::size_t> lines;
    for (const auto& [line, readings] : experiment.baseline()->clock.readings)
        if (readingsAt(line, faster) < readings)
            lines.push_back(line);
    return lines;
}

/// Takes a run in which only the clock's start differs. What changes there, and is no timestamp, was made from one.
bool addWhatTheStartChanges(Experiment& experiment, const RunPtr& run, bool seedsDo) {
    // Nothing shows us the seeds of a native program.
    const bool mayBeSeeded = seedsDo || !experiment.traits.isPython;
    experiment.evidence.comparer.learnTimings(run, mayBeSeeded ? Sign::Timestamp : Sign::TimestampOrNoFloat);
    const Contrast contrast{experiment.baseline(), run};
    if (!experiment.compare(contrast).any() || (!seedsDo && experiment.compare(contrast).outcome))
        return false;
    experiment.learnNoise(contrast);
    experiment.addEffect(Cause::Clock, contrast);
    confirm(experiment, Cause::Clock);
    return experiment.hasEffect(Cause::Clock);
}

/// False if the tensors are the same however long the work goes on, as a benchmark's are.
bool addWhatADeadlineChanges(Experiment& experiment, const RunPtr& faster, const std::vector<std::size_t>& lines) {
    const Contrast contrast{experiment.baseline(), faster};
    if (experiment.compare(contrast).captures.empty() && experiment.traits.isPython)
        return false;
    // The nudge moves every timing that has all its digits, and is too small to move a deadline.
    experiment.evidence.comparer.learnTimings(runUnder(experiment, ClockLevel::Nudged), Sign::AnyChange);
    experiment.learnNoise(contrast);
    if (experiment.compare(contrast).captures.empty() &&
        (experiment.traits.isPython || !experiment.compare(contrast).any()))
        return false;
    // A deadline that only our faster clock reaches is a guard, and no part of the result.
    const RunPtr real = runUnder(experiment, ClockLevel::Real);
    if (std::ranges::all_of(
            lines, [&](std::size_t line) { return readingsAt(line, real) == readingsAt(line, experiment.baseline()); }))
        return true;
    experiment.addEffect(Cause::Clock, contrast);
    confirm(experiment, Cause::Clock);
    return true;
}

void tellTimingsFromFindings(Experiment& experiment) {
    if (!readsTheClock(experiment))
        return;
    experiment.listener.stageBegan("Varying the clock");
    const std::vector<RunPtr> runs = experiment.once(otherClocks(experiment));
    const RunPtr& faster = runs[1];
    RunPtr earlier = runs[0];
    bool seedsDo = seedsFollow(experiment, earlier);
    // A seed may take only the fraction of a second.
    if (!seedsDo && seedsFollow(experiment, faster) &&
        seedsFollow(experiment, runUnder(experiment, ClockLevel::Nudged)))
        std::tie(earlier, seedsDo) = std::pair(runUnder(experiment, ClockLevel::Nudged), true);
    if (addWhatTheStartChanges(experiment, earlier, seedsDo))
        return;
    const std::vector<std::size_t> lines = linesCutShort(experiment, faster);
    if (lines.empty() || !addWhatADeadlineChanges(experiment, faster, lines))
        experiment.evidence.comparer.learnTimings(faster, Sign::AnyChange);
}

/// Shifting one reading and not another changes every duration between them, which must not pass for the effect.
bool followsTheSameWay(const Contrast& effect, const Contrast& trial, const RunDifference& changes) {
    const auto changesASeed = [](const Contrast& runs) {
        return runs.reference->clock.seeds != runs.varied->clock.seeds;
    };
    return changesASeed(effect) ? changesASeed(trial) : !changes.captures.empty();
}

std::string explainReading(const std::string& place, const std::string&) {
    return "the clock is read at " + place + ", and the result follows that reading";
}

} // namespace

Factor clockFactor() {
    return {.cause = Cause::Clock,
            .examineFirst = tellTimingsFromFindings,
            .ownRuns = otherClocks,
            .wasVaried = [](Experiment& experiment) { return readsTheClock(experiment); },
            .sites = FactorSites{.explain = explainReading, .confirms = followsTheSameWay}};
}

} // namespace sleuth
