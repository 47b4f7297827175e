#include "core/engine/factors/rounding.h"

#include "core/engine/factors/audit.h"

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

std::vector<RunPtr> runWatched(Experiment& experiment, const Contrast& contrast, const StepWatch& watch) {
    std::vector<Conditions> both{contrast.reference->conditions, contrast.varied->conditions};
    for (Conditions& conditions : both)
        conditions.instruments.stepWatch = watch;
    return experiment.run(both);
}

/// Null if there are none.
std::pair<const Step*, const Step*> firstDifferingSteps(const std::vector<RunPtr>& both) {
    const auto [ours, theirs] = std::ranges::mismatch(both[0]->steps, both[1]->steps, {}, &Step::digest, &Step::digest);
    if (ours == both[0]->steps.end() || theirs == both[1]->steps.end())
        return {};
    return {&*ours, &*theirs};
}

/// Nothing if no operator can be seen to differ: in NumPy, or in a torch without dispatch modes.
std::optional<bool> firstOperatorRounds(Experiment& experiment, const Contrast& contrast) {
    if (!contrast.reference->libraries.contains("torch"))
        return std::nullopt;
    const auto traced = runWatched(experiment, contrast, {});
    const auto [ours, theirs] = firstDifferingSteps(traced);
    if (!ours)
        return std::nullopt;
    if (ours->name != theirs->name)
        return false;

    const auto measured =
        runWatched(experiment, contrast, {.stopAt = static_cast<std::uint64_t>(ours - traced[0]->steps.data())});
    bool sawDifference = false;
    for (int index = 0;; ++index) {
        const Capture* reference = measured[0]->find("operator output " + std::to_string(index));
        const Capture* varied = measured[1]->find("operator output " + std::to_string(index));
        if (!reference || !varied)
            return sawDifference;
        const Capture* scale = measured[0]->find("operator scale " + std::to_string(index));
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

/// For NumPy and older torches: the first assignment that differs, or else the first capture.
bool firstValueRounds(Experiment& experiment, const Contrast& contrast, const RunDifference& difference) {
    const auto traced = runWatched(experiment, contrast, {.of = StepWatch::Of::Assignments, .keepsValues = true});
    const auto [ours, theirs] = firstDifferingSteps(traced);
    if (ours && ours->values.size() == 1 && theirs->values.size() == 1 &&
        isWithinRounding(ours->values[0], theirs->values[0], 0))
        return true;
    return firstVisibleChangeIsSmall(contrast, difference, largestSumIn(*contrast.reference));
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
    const std::optional<bool> byOperator = firstOperatorRounds(experiment, contrast);
    return byOperator ? *byOperator : firstValueRounds(experiment, contrast, difference);
}

} // namespace sleuth
