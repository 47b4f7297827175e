#include "core/engine/factors/rounding.h"

#include "core/engine/factors/audit.h"
#include "core/engine/origins/trail.h"

#include <algorithm>

namespace sleuth {
namespace {

bool firstVisibleChangeIsSmall(const Contrast& contrast, const RunDifference& difference, double termsMagnitude) {
    for (const Capture& ours : contrast.reference->captures) {
        if (!difference.captures.contains(ours.name))
            continue;
        const Capture* theirs = contrast.varied->find(ours.name);
        return theirs && isWithinRounding(ours.value, theirs->value, termsMagnitude);
    }
    return difference.text && isWithinRounding(*difference.text);
}

std::optional<std::uint32_t> firstDiffering(const MarkedSteps& steps, StepLabel::Kind kind) {
    for (std::uint32_t index = 0; index < steps.marks().size(); ++index)
        if (steps.marks()[index] && steps.log().labelOf(index).kind == kind &&
            (kind == StepLabel::Kind::Operator || steps.log().values.contains(index)))
            return index;
    return std::nullopt;
}

/// Runs up to the operator's call at that step.
bool operatorRounds(Experiment& experiment, const Contrast& contrast, std::uint32_t call) {
    const Contrast measured =
        runWatched(experiment, contrast.reference->conditions, contrast.varied->conditions, {.stopAt = call});
    bool sawDifference = false;
    for (int index = 0;; ++index) {
        const Capture* reference = measured.reference->find("operator output " + std::to_string(index));
        const Capture* varied = measured.varied->find("operator output " + std::to_string(index));
        if (!reference || !varied)
            return sawDifference;
        const Capture* scale = measured.reference->find("operator scale " + std::to_string(index));
        if (!isWithinRounding(reference->value, varied->value, scale ? magnitudes(scale->value).largest : 0))
            return false;
        sawDifference |= reference->value != varied->value;
    }
}

/// Without operators to look at, any float tensor that the script holds may have been what it summed.
double largestSumIn(const Run& run) {
    double largest = 0;
    for (const Capture& capture : run.captures)
        if (capture.value.dtype().epsilon() > 0)
            largest = std::max(largest, magnitudes(capture.value).sum);
    return largest;
}

/// For NumPy and older torches.
bool firstAssignmentRounds(const MarkedSteps& steps) {
    const std::optional<std::uint32_t> step = firstDiffering(steps, StepLabel::Kind::Statement);
    if (!step)
        return false;
    const auto [theirs, ours] = steps.valuesOf(*step);
    return theirs != nullptr && isWithinRounding(*theirs, *ours, 0);
}

} // namespace

bool firstChangeRounds(const Contrast& contrast, const RunDifference& difference) {
    return !difference.outcome && difference.tests.empty() && firstVisibleChangeIsSmall(contrast, difference, 0);
}

bool firstVisibleChangeRounds(Experiment& experiment, const Contrast& contrast) {
    return firstChangeRounds(contrast, experiment.compare(contrast));
}

bool beginsWithinRounding(Experiment& experiment, const Contrast& contrast) {
    if (staysWithinRounding(experiment, contrast))
        return true;
    if (const std::optional<bool> audited = auditOperators(experiment, contrast.reference, contrast.varied->conditions))
        return *audited;
    const RunDifference difference = experiment.compare(contrast);
    if (firstVisibleChangeIsSmall(contrast, difference, 0))
        return true;
    if (experiment.traits.isPython) {
        const MarkedSteps steps = markDiffering(
            experiment, runWatched(experiment, contrast.reference->conditions, contrast.varied->conditions));
        if (const std::optional<std::uint32_t> step = firstDiffering(steps, StepLabel::Kind::Operator))
            return operatorRounds(experiment, contrast, firstOutputOf(steps.log(), *step));
        if (firstAssignmentRounds(steps))
            return true;
    }
    return firstVisibleChangeIsSmall(contrast, difference, largestSumIn(*contrast.reference));
}

} // namespace sleuth
