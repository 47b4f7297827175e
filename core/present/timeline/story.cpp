#include "core/present/timeline/story.h"

#include "core/engine/origins/step_values.h"
#include "core/tensor/compare.h"
#include "core/tensor/non_finite.h"

#include <algorithm>

namespace sleuth {
namespace {

RunPtr runWithOnly(const Capture& capture, const Case& found, int number) {
    const auto run = std::make_shared<Run>();
    run->number = number;
    if (const RunPtr watched = runNumbered(found, number)) {
        run->conditions = watched->conditions;
        run->conditions.instruments = {};
        run->outcome = watched->outcome;
        run->standardOutput = watched->standardOutput;
        run->standardError = watched->standardError;
    }
    run->add(capture);
    return run;
}

/// Of the steps that fill the first one's tensor before another differs, the one that leaves least of it bad.
/// Nothing if none fills any of it.
std::optional<std::uint32_t> narrowestState(std::span<const StepValues> kept) {
    std::optional<std::uint32_t> narrowest;
    std::uint64_t least = elementCount(kept.front().value.shape);
    for (const StepValues& values : kept) {
        const std::uint64_t bad = values.reference ? compareBits(*values.reference, values.value).elements.count() : 0;
        if (bad > 0 && values.value.shape != kept.front().value.shape)
            break;
        if (bad > 0 && bad < least) {
            least = bad;
            narrowest = values.step;
        }
    }
    return narrowest;
}

} // namespace

const char* Story::markedVerb(bool ofSeveral) const {
    if (!origin)
        return ofSeveral ? "crash" : "crashes";
    if (timeline->referenceRun == 0)
        return ofSeveral ? "hold NaN or inf" : "holds NaN or inf";
    return ofSeveral ? "differ between runs" : "differs between runs";
}

std::uint32_t Story::colour() const {
    return wordsFor(origin ? origin->cause : Cause::OutOfBounds).colour;
}

Story storyOf(const std::shared_ptr<const Case>& found, const Origin* origin) {
    if (origin)
        return origin->timeline ? Story{found, &*origin->timeline, origin} : Story();
    if (found->crashTimeline)
        return {found, &*found->crashTimeline};
    for (const OriginPtr& each : originsOf(*found))
        if (each->timeline)
            return storyOf(found, each.get());
    return {};
}

std::optional<std::uint32_t> openingStep(const Story& story, const CaptureReport* leading) {
    const Timeline& timeline = *story.timeline;
    const auto source = std::ranges::find(timeline.kept, timeline.source, &StepValues::step);
    if (!story.origin || source == timeline.kept.end())
        return std::nullopt;
    const bool hasModules =
        std::ranges::any_of(timeline.labels, [](const StepLabel& label) { return !label.module.empty(); });
    const std::uint64_t elements = leading ? elementCount(leading->capture.value.shape) : 1;
    if (story.origin->source.empty())
        return hasModules || (elements == 1 && elementCount(source->value.shape) > 1) ? std::optional(timeline.source)
                                                                                      : std::nullopt;
    const bool isWhollyBad =
        leading && !leading->findings.empty() && leading->findings.front().elements.count() == elements;
    return hasModules && isWhollyBad ? narrowestState({source, timeline.kept.end()}) : std::nullopt;
}

Case caseOfStep(const Story& story, const StepLabel& label, const StepValues& values) {
    const Case& found = *story.found;
    Capture capture{.name = nameStep(label, ""), .role = Role::Probed, .at = label.at, .value = values.value};
    const RunPtr watched = runWithOnly(capture, found, story.timeline->watchedRun);
    Case shown{.scenario = found.scenario,
               .environment = found.environment,
               .complete = true,
               .captures = {{capture}},
               .runs = {watched}};
    Finding finding{.cause = Cause::NonFinite, .example = {watched, watched}};
    if (values.reference && story.origin) {
        capture.value = *values.reference;
        shown.runs.insert(shown.runs.begin(), runWithOnly(capture, found, story.timeline->referenceRun));
        const ValueDifference difference = compareBits(*values.reference, values.value);
        finding = {.cause = story.origin->cause,
                   .elements = difference.elements,
                   .reshaped = difference.reshaped,
                   .example = {shown.runs.front(), watched}};
    } else if (story.timeline->referenceRun == 0) {
        const NonFiniteElements spoiled = findNonFinite(values.value);
        finding.elements = spoiled.nan | spoiled.infinite;
    }
    if (finding.reshaped || !finding.elements.empty())
        shown.captures.front().findings.push_back(std::move(finding));
    return shown;
}

} // namespace sleuth
