#include "core/engine/origins/parting.h"

#include "core/engine/factors/audit.h"
#include "core/engine/origins/site.h"
#include "core/engine/origins/step_origin.h"
#include "core/engine/origins/trail.h"
#include "core/engine/plan/proof.h"
#include "core/model/catalogue.h"

#include <fmt/core.h>

namespace sleuth {
namespace {

/// A race may stay away from any one pair.
constexpr std::size_t mostPairsWatched = 3;

bool variesKernels(Cause cause) {
    return cause == Cause::Threads || cause == Cause::CpuFeatures;
}

std::vector<Contrast> pairsToWatch(const Experiment& experiment, Cause cause) {
    const Evidence& evidence = experiment.evidence;
    std::vector<Contrast> pairs =
        cause == Cause::Unexplained ? unexplainedContrasts(evidence) : evidence.factors.at(cause).contrasts;
    if (cause == Cause::Unexplained)
        for (const auto& [contrast, subjects] : evidence.unaccounted)
            pairs.push_back({contrast.varied, contrast.varied});
    if (pairs.empty())
        pairs.push_back({experiment.baseline(), experiment.baseline()});
    // Two runs on as many threads round alike, so all that differs between them is the race's doing.
    if (variesKernels(cause) && !evidence.factors.at(cause).repeatsExactly)
        pairs.insert(pairs.begin(), {pairs[0].varied, pairs[0].varied});
    pairs.resize(mostPairsWatched, Contrast(pairs[0]));
    return pairs;
}

void blameDeviation(Experiment& experiment, Cause cause, const Deviation& deviation, const Subjects& subjects) {
    const BlockEvent call{deviation.at, sourceText(deviation.at), deviation.op};
    Origin origin{.cause = cause,
                  .allocated = call,
                  .culprit =
                      Culprit{call.at, call.source, call.op, FaultIn::Unknown, std::string(wordsFor(cause).advice)},
                  .explanation = fmt::format("Given equal inputs, the result of {} {}at {} depends on {}.", call.op,
                                             deviation.backward ? "in the backward pass " : "", describe(call.at),
                                             wordsFor(cause).dependsOn)};
    experiment.evidence.origins.push_back(
        {.origin = std::make_shared<Origin>(std::move(origin)), .subjects = subjects});
}

/// The first on the way to `result` that differs though nothing that it read does.
std::optional<std::uint32_t> firstToPart(const MarkedSteps& steps, std::uint32_t result, bool skipsRounding) {
    const Marks isVictim = steps.downstreamOf(steps.marks());
    for (const std::uint32_t step : steps.feeding(result)) {
        if (isVictim[step])
            continue;
        const auto [theirs, ours] = steps.valuesOf(step);
        if (!skipsRounding || !theirs || !isWithinRounding(*theirs, *ours, 0))
            return step;
    }
    return std::nullopt;
}

/// Leaves out the results that differ, and that the step is not seen to reach.
Subjects reachedFrom(const MarkedSteps& steps, std::uint32_t step, Subjects subjects) {
    const auto differing = steps.capturesAmong(steps.marks());
    const auto reached = steps.capturesAmong(steps.downstreamOf(markedAtLineOf(steps, step)));
    std::erase_if(subjects, [&](const Subject& subject) {
        const std::string_view name = nameWithoutTurn(subject.captureName);
        const Capture* capture = steps.run().find(subject.captureName);
        return capture && !capture->takenAtEnd() && differing.contains(name) && !reached.contains(name);
    });
    return subjects;
}

void blameParting(Experiment& experiment, Cause cause, const MarkedSteps& steps, std::uint32_t step,
                  std::uint32_t result, const Subjects& subjects) {
    Origin origin = originAtStep(cause, steps, step, result);
    origin.explanation =
        fmt::format("On the way to the result, the first value to {} is {}{}, {}.",
                    cause == Cause::Unexplained ? "differ between equal runs"
                                                : "depend on " + std::string(wordsFor(cause).dependsOn),
                    steps.log().labelOf(step).kind == StepLabel::Kind::Operator ? "that of " : "",
                    nameStep(steps.log().labelOf(step)), placeStep(steps.log(), step));
    if (origin.culprit)
        origin.culprit->hint = wordsFor(cause).advice;
    experiment.evidence.origins.push_back(
        {.origin = std::make_shared<Origin>(std::move(origin)), .subjects = reachedFrom(steps, step, subjects)});
}

} // namespace

void findParting(Experiment& experiment, Cause cause, const Subjects& subjects) {
    if (variesKernels(cause)) {
        const FactorEvidence& factor = experiment.evidence.factors.at(cause);
        if (!factor.audited && !factor.contrasts.empty())
            static_cast<void>(
                auditOperators(experiment, factor.contrasts[0].reference, factor.contrasts[0].varied->conditions));
        if (factor.farOff && factor.farOff->at.known())
            return blameDeviation(experiment, cause, *factor.farOff, subjects);
    }
    std::string_view ruledOut = "the runs agreed";
    for (const Contrast& pair : pairsToWatch(experiment, cause)) {
        const Contrast watched = runWatched(experiment, pair.reference->conditions, pair.varied->conditions);
        const auto changesIn = [&](const Contrast& runs) {
            RunDifference changes = experiment.evidence.comparer.compareWithNoise(runs);
            changes.keepOnly(resultsFirst(subjects, *pair.reference));
            return changes;
        };
        if (!changesIn(watched).any())
            continue;
        const bool roundsOtherwise = variesKernels(cause) && pair.reference->conditions != pair.varied->conditions;
        const auto blames = [&](const MarkedSteps& steps, const Contrast& runs, const auto& findStep) {
            const std::optional<std::uint32_t> result = steps.firstResultIn(changesIn(runs));
            const std::optional<std::uint32_t> step = result ? findStep(steps, *result) : std::nullopt;
            if (step && result)
                blameParting(experiment, cause, steps, *step, *result, subjects);
            return step.has_value();
        };
        const auto first = [&](const MarkedSteps& steps, std::uint32_t result) {
            return firstToPart(steps, result, roundsOtherwise);
        };
        const MarkedSteps steps = markDiffering(experiment, watched);
        // A run whose counter lost more updates has only values that the other has too.
        const Contrast swapped{watched.varied, watched.reference};
        if (blames(steps, watched, first) || blames(markDiffering(experiment, swapped), swapped, first))
            return;
        ruledOut = "no operator or assignment that feeds the result was the first to differ";
        if (cause != Cause::Scheduling)
            break;
        if (blames(steps, watched, std::mem_fn(&MarkedSteps::lastStoreToPart)))
            return;
    }
    experiment.note(say("no-step-parts", wordsFor(cause).name, ruledOut));
}

} // namespace sleuth
