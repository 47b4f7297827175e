#include "core/engine/origins/trail.h"

#include "core/model/catalogue.h"

namespace sleuth {
namespace {

/// Where only the outcome or a file has changed, the last step that differs is the likeliest way there.
std::optional<std::uint32_t> lastMarkedStep(const MarkedSteps& steps) {
    for (auto index = static_cast<std::uint32_t>(steps.marks().size()); index-- > 0;)
        if (steps.marks()[index] && !steps.log().labelOf(index).isResult())
            return index;
    return std::nullopt;
}

} // namespace

Contrast runWatched(Experiment& experiment, Conditions reference, Conditions varied, const StepWatch& watch) {
    reference.instruments.stepWatch = varied.instruments.stepWatch = watch;
    const std::vector<RunPtr> runs = experiment.run({reference, varied});
    if (runs[1]->log.isCut)
        experiment.note(say("timeline-cut"));
    return {runs[0], runs[1]};
}

MarkedSteps markDiffering(const Experiment& experiment, const Contrast& watched) {
    return {watched, experiment.baseline()->uses.contains(Cause::Scheduling)};
}

void followTrail(Experiment& experiment, const Conditions& reference, const Conditions& varied,
                 const Subjects& subjects, Origin& origin) {
    if (!experiment.traits.isPython)
        return;
    const Contrast watched = runWatched(experiment, reference, varied);
    RunDifference changes = experiment.evidence.comparer.compareWithNoise(watched);
    changes.keepOnly(subjects);
    // Being watched makes some operators take another path, on which the fault may not lie.
    if (!changes.any())
        return;
    const MarkedSteps steps = markDiffering(experiment, watched);
    const std::optional<std::uint32_t> result = steps.firstResultIn(changes);
    const std::optional<std::uint32_t> end = result ? result : lastMarkedStep(steps);
    if (!end)
        return;
    std::vector<std::uint32_t> path = steps.feeding(*end);
    if (!result)
        path.push_back(*end);
    origin.trail = steps.trailOf(path, *end);
    origin.timeline = steps.timeline(path.empty() ? *end : path.front());
}

} // namespace sleuth
