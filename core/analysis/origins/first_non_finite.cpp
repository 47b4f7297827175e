#include "core/analysis/origins/first_non_finite.h"

#include "core/analysis/origins/symbols.h"
#include "core/tensor/non_finite.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

/// The watch reports a chain of operators for each capture that a NaN reached, under the capture's name.
Trail trailOfOperators(const Run& watched, const std::map<std::string, ElementSet>& captures) {
    auto leading = std::ranges::find_if(watched.steps, [&](const Step& step) { return captures.contains(step.digest); });
    if (leading == watched.steps.end())
        leading = std::ranges::find(watched.steps, "", &Step::digest);
    Trail trail{.byOperator = true};
    for (auto step = leading; step != watched.steps.end() && step->digest == leading->digest; ++step) {
        trail.to = step->digest;
        trail.steps.push_back({step->name, step->at, step->backward});
    }
    return trail;
}

std::uint64_t countNonFinite(const Step& step) {
    std::uint64_t count = 0;
    for (const TensorValue& value : step.values) {
        const NonFiniteElements found = findNonFinite(value);
        count += found.nan.count() + found.infinite.count();
    }
    return count;
}

/// Without data flow to go by, a line is suspect only if the other seed's run assigns nothing but finite values there.
Trail trailOfAssignments(const Run& other, const Run& failing) {
    std::set<SourceLine> alwaysSo;
    for (const Step& step : other.steps)
        if (countNonFinite(step) > 0)
            alwaysSo.insert(step.at);
    Trail trail;
    for (const Step& step : failing.steps) {
        if (step.values.empty() && trail.steps.empty())
            return {}; // Too large to keep, and it may have been the first.
        if (const std::uint64_t count = countNonFinite(step); count > 0 && !alwaysSo.contains(step.at))
            trail.steps.push_back({step.name, step.at, false, count});
    }
    return trail;
}

} // namespace

OriginPtr findFirstNonFinite(Experiment& experiment, const Contrast& seeds,
                             const std::map<std::string, ElementSet>& captures) {
    const auto watched = [](const RunPtr& run, const StepWatch& watch) {
        return Conditions{.seed = run->conditions.seed, .stepWatch = watch};
    };
    Trail trail;
    if (seeds.varied->libraries.contains("torch"))
        trail = trailOfOperators(*experiment.start(watched(seeds.varied, {StepWatch::Of::NonFinite})).get(), captures);
    if (trail.steps.empty()) {
        const StepWatch assignments{.of = StepWatch::Of::Assignments, .keepsValues = true};
        const auto both = experiment.run({watched(seeds.reference, assignments), watched(seeds.varied, assignments)});
        trail = trailOfAssignments(*both[0], *both[1]);
    }
    if (trail.steps.empty() || !trail.steps[0].at.known())
        return nullptr;
    const TrailStep first = trail.steps[0];
    const std::uint32_t seed = seeds.varied->conditions.seed;
    return std::make_shared<const Origin>(Origin{
        .cause = Cause::NonFinite,
        .culprit = Culprit{first.at, sourceText(first.at), trail.byOperator ? first.name : ""},
        .explanation =
            trail.byOperator
                ? fmt::format("Under seed {}, {} made the NaN or inf that reaches the result, {} {}.", seed, first.name,
                              first.backward ? "in the backward pass at" : "at", describe(first.at))
                : fmt::format("Under seed {}, `{}` at {} is the first variable to be assigned a NaN or inf where seed "
                              "{} assigns none.",
                              seed, first.name, describe(first.at), seeds.reference->conditions.seed),
        .trail = std::move(trail)});
}

} // namespace sleuth
