#include "core/engine/origins/first_non_finite.h"

#include "core/engine/origins/symbols.h"
#include "core/model/catalogue.h"
#include "core/tensor/non_finite.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

Conditions watched(const RunPtr& run, const StepWatch& watch) {
    return run->conditions.with({.stepWatch = watch});
}

/// The operators from one that made a NaN or inf to a place that shows one. See non_finite.py for how they travel.
struct Chain {
    Trail trail;
    /// Its maker turned an inf into a NaN, so the maker of that inf comes first.
    bool followsAnInfinity = false;
};

/// Those that reach the first of `captures` that any reaches, or else a Python number.
std::vector<Chain> chainsIn(const Run& run, const std::map<std::string, ElementSet>& captures) {
    auto leading = std::ranges::find_if(
        run.steps, [&](const Step& step) { return !step.reads.empty() && captures.contains(step.digest); });
    const std::string to = leading == run.steps.end() ? "" : leading->digest;
    std::vector<Chain> chains;
    for (const Step& step : run.steps) {
        if (step.reads.size() != 2 || step.digest != to)
            continue;
        if (step.reads[0] == 0 || chains.empty())
            chains.push_back({{.byOperator = true, .to = to}, step.reads[1] != 0});
        chains.back().trail.steps.push_back({step.name, step.at, step.backward});
    }
    return chains;
}

/// Leaves those whose makers make nothing in the healthy run, and of these the first in line.
void keepTheGuilty(std::vector<Chain>& chains, const std::vector<Step>& healthySteps) {
    std::erase_if(chains, [&](const Chain& chain) {
        const TrailStep& maker = chain.trail.steps[0];
        return std::ranges::any_of(healthySteps, [&](const Step& step) {
            return step.reads.empty() && step.name == maker.name && step.at == maker.at;
        });
    });
    if (!std::ranges::all_of(chains, &Chain::followsAnInfinity))
        std::erase_if(chains, [](const Chain& chain) { return chain.followsAnInfinity; });
}

Message tellCandidates(const std::vector<Chain>& chains) {
    std::vector<std::string> makers;
    for (const Chain& chain : chains) {
        const TrailStep& maker = chain.trail.steps[0];
        makers.push_back(maker.name.empty() ? "something outside torch's operators"
                                            : fmt::format("{} at {}", maker.name, describe(maker.at)));
    }
    return say("non-finite-has-several-makers", fmt::format("{}", fmt::join(makers, "; ")));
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

bool handsPythonANonFinite(Experiment& experiment, const RunPtr& run) {
    return run->libraries.contains("torch") &&
           !chainsIn(*experiment.run(watched(run, {StepWatch::Of::NonFinite})), {}).empty();
}

FirstNonFinite findFirstNonFinite(Experiment& experiment, const ScannedRun& failing, const RunPtr& healthy) {
    const auto watchBoth = [&](const StepWatch& watch) {
        std::vector<Conditions> both{watched(failing.run, watch)};
        if (healthy)
            both.push_back(watched(healthy, watch));
        return experiment.run(both);
    };
    Trail trail;
    if (failing.run->libraries.contains("torch")) {
        const auto runs = watchBoth({StepWatch::Of::NonFinite});
        const std::vector<Chain> all = chainsIn(*runs[0], failing.captures);
        std::vector<Chain> guilty = all;
        keepTheGuilty(guilty, healthy ? runs[1]->steps : std::vector<Step>());
        if (guilty.size() != 1 && !all.empty())
            return {.whyNone = tellCandidates(guilty.empty() ? all : guilty)};
        if (!guilty.empty() && !guilty[0].trail.steps[0].name.empty())
            trail = guilty[0].trail;
    }
    if (trail.steps.empty() && healthy) {
        const auto runs = watchBoth({.of = StepWatch::Of::Assignments, .keepsValues = true});
        trail = trailOfAssignments(*runs[1], *runs[0]);
    }
    if (trail.steps.empty() || !trail.steps[0].at.known())
        return {.whyNone = say("non-finite-maker-unseen")};
    const TrailStep first = trail.steps[0];
    const std::uint32_t seed = failing.run->conditions.seed();
    return {std::make_shared<const Origin>(Origin{
        .cause = Cause::NonFinite,
        .culprit = Culprit{first.at, sourceText(first.at), trail.byOperator ? first.name : ""},
        .explanation =
            trail.byOperator
                ? fmt::format("Under seed {}, {} made the NaN or inf that reaches the result, {} {}.", seed, first.name,
                              first.backward ? "in the backward pass at" : "at", describe(first.at))
                : fmt::format("Under seed {}, `{}` at {} is the first variable to be assigned a NaN or inf where seed "
                              "{} assigns none.",
                              seed, first.name, describe(first.at), healthy ? healthy->conditions.seed() : 0),
        .trail = std::move(trail)})};
}

} // namespace sleuth
