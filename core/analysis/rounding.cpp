#include "core/analysis/rounding.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace sleuth {
namespace {

/// Half the digits may differ; in the 16- and 8-bit types, which have few, the last two bits.
double relativeTolerance(const DType& dtype) {
    return dtype.epsilon() > 1e-4 ? 4 * dtype.epsilon() : std::sqrt(dtype.epsilon());
}

/// `termsMagnitude` is the sum of the magnitudes of what was added up, which cancellation can leave far above the
/// result.
bool withinRounding(const TensorValue& reference, const TensorValue& varied, double termsMagnitude) {
    const DType& dtype = reference.dtype();
    const double termsTolerance = dtype.epsilon() > 1e-4 ? 1 : 8; // Narrow types are summed in float32.
    return largestDistance(reference, varied) <=
           relativeTolerance(dtype) * magnitudes(reference).largest + termsTolerance * dtype.epsilon() * termsMagnitude;
}

/// Text does not say its dtype, so float32's tolerance serves, plus one in the last printed place.
bool numbersAreClose(const TextChange& change) {
    const auto close = [](std::string_view left, std::string_view right) {
        const auto parse = [](std::string_view word) {
            double value = NAN;
            return std::from_chars(word.begin(), word.end(), value).ptr == word.end() ? value : NAN;
        };
        const std::size_t point = left.find('.');
        if (left == right || point == std::string_view::npos)
            return left == right;
        const std::size_t exponentAt = std::min(left.find_first_of("eE"), left.size());
        const double lastPlace = std::pow(10.0, -static_cast<double>(exponentAt - point - 1)) *
                                 parse("1" + std::string(left.substr(exponentAt)));
        const double tolerance = relativeTolerance(DType("float32", 4)) * std::abs(parse(left)) + 1.5 * lastPlace;
        return std::abs(parse(left) - parse(right)) <= tolerance;
    };
    return std::ranges::equal(wordsOf(change.reference), wordsOf(change.varied), close);
}

bool firstVisibleChangeIsSmall(const Contrast& contrast, const RunDifference& difference, double termsMagnitude) {
    for (const Capture& ours : contrast.reference->captures) {
        if (!difference.captures.contains(ours.name))
            continue;
        const Capture* theirs = contrast.varied->find(ours.name);
        return theirs && withinRounding(ours.value, theirs->value, termsMagnitude);
    }
    return difference.text && numbersAreClose(*difference.text);
}

std::vector<RunPtr> runWatched(Experiment& experiment, const Contrast& contrast, const StepWatch& watch) {
    std::vector<Conditions> both{contrast.reference->conditions, contrast.varied->conditions};
    for (Conditions& conditions : both)
        conditions.stepWatch = watch;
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
        if (!withinRounding(reference->value, varied->value, scale ? magnitudes(scale->value).largest : 0))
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
        withinRounding(ours->values[0], theirs->values[0], 0))
        return true;
    return firstVisibleChangeIsSmall(contrast, difference, largestSumIn(*contrast.reference));
}

} // namespace

bool beginsWithinRounding(Experiment& experiment, const std::vector<Contrast>& contrasts) {
    std::set<unsigned> countsCleared;
    for (const Contrast& contrast : contrasts) {
        const RunDifference difference = experiment.compare(contrast);
        if (!countsCleared.insert(contrast.varied->conditions.threads).second ||
            firstVisibleChangeIsSmall(contrast, difference, 0))
            continue;
        const std::optional<bool> byOperator = firstOperatorRounds(experiment, contrast);
        if (byOperator ? !*byOperator : !firstValueRounds(experiment, contrast, difference))
            return false;
    }
    return true;
}

} // namespace sleuth
