#include "core/engine/origins/timeline_detail.h"

#include "core/engine/origins/marked_steps.h"

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostOriginsDetailed = 3;

void forEachOriginIn(Case& found, const auto& visit) {
    forEachFinding(found, [&](auto& finding) { visit(finding.origin, finding.example); });
    for (CaptureReport& report : found.captures)
        for (Finding& finding : report.noted)
            visit(finding.origin, finding.example);
    visit(found.nonFiniteOrigin, Contrast());
}

/// The runs that are to be watched again to their end. Nulls if there is no need.
Contrast runsToExtend(Case& found, const OriginPtr& origin) {
    Contrast runs;
    if (const auto& timeline = origin->timeline; timeline && timeline->endsEarly)
        return {runNumbered(found, timeline->referenceRun), runNumbered(found, timeline->watchedRun)};
    if (!origin->timeline && origin->cause == Cause::Rng)
        forEachOriginIn(found, [&](const OriginPtr& each, const Contrast& example) {
            if (each == origin && !runs.varied)
                runs = example;
        });
    return runs;
}

/// The same step as the earlier timeline's source, or without one the first that is marked.
std::optional<std::uint32_t> sourceAmong(const MarkedSteps& steps, const Origin& origin) {
    const StepLog& log = steps.log();
    const std::vector<std::uint32_t> turns = turnsIn(log);
    const std::optional<Timeline>& earlier = origin.timeline;
    const Timeline::Entry source = earlier ? earlier->readEntries()[earlier->source] : Timeline::Entry{};
    for (std::uint32_t index = 0; index < turns.size(); ++index) {
        const StepLabel& label = log.labelOf(index);
        if (steps.marks()[index] && !label.isResult() &&
            (!earlier || (turns[index] == source.turn && label.turnKey() == earlier->labels[source.label].turnKey())))
            return index;
    }
    return std::nullopt;
}

std::optional<Timeline> wholeTimeline(const Case& found, const Origin& origin, const Contrast& earlier,
                                      const MakeRuns& makeRuns) {
    std::vector<Conditions> conditions{earlier.reference->conditions, earlier.varied->conditions};
    for (Conditions& each : conditions) {
        each.instruments.cut.reset();
        each.instruments.stepWatch = StepWatch{.keepsValues = true};
    }
    const std::vector<RunPtr> runs = makeRuns(conditions);
    const MarkedSteps steps({runs[0], runs[1]}, found.runs.front()->uses.contains(Cause::Scheduling));
    const std::optional<std::uint32_t> source = sourceAmong(steps, origin);
    return source ? steps.timeline(*source) : std::nullopt;
}

void keepValuesAtSource(const Case& found, Timeline& timeline, const MakeRuns& makeRuns) {
    if (std::ranges::count(timeline.kept, timeline.source, &StepValues::step) == 0)
        if (auto values = fetchStepValues(found, timeline, timeline.source, makeRuns); !values.empty())
            timeline.kept = std::move(values);
}

/// The call that crashed made no step, so it is added.
std::optional<Timeline> timelineUpTo(const BlockEvent& crash, const Case& found, const MakeRuns& makeRuns) {
    const Run& baseline = *found.runs.front();
    const RunPtr watched = makeRuns({baseline.conditions.with({.stepWatch = StepWatch{}})}).front();
    std::optional<Timeline> timeline = MarkedSteps(watched).timeline(0);
    if (!timeline || timeline->isCut || !watched->outcome.sameAs(baseline.outcome))
        return std::nullopt;
    std::vector<Timeline::Entry> entries = timeline->readEntries();
    timeline->source = static_cast<std::uint32_t>(entries.size());
    entries.push_back({static_cast<std::uint32_t>(timeline->labels.size()), entries.back().iteration, 1, 0});
    timeline->labels.push_back({.name = crash.op.empty() ? "the crash" : crash.op, .at = crash.at});
    timeline->setEntries(entries);
    timeline->endsInCrash = true;
    keepValuesAtSource(found, *timeline, makeRuns);
    return timeline;
}

} // namespace

void detailTimelines(Case& found, const MakeRuns& makeRuns) {
    std::vector<OriginPtr> origins = originsOf(found);
    origins.resize(std::min(origins.size(), mostOriginsDetailed));
    for (const OriginPtr& origin : origins) {
        const auto detailed = std::make_shared<Origin>(*origin);
        if (const Contrast runs = runsToExtend(found, origin); runs.reference && runs.varied)
            if (std::optional<Timeline> whole = wholeTimeline(found, *origin, runs, makeRuns))
                detailed->timeline = std::move(whole);
        if (!detailed->timeline)
            continue;
        keepValuesAtSource(found, *detailed->timeline, makeRuns);
        forEachOriginIn(found, [&](OriginPtr& each, const Contrast&) {
            if (each == origin)
                each = detailed;
        });
    }
    if (found.crash)
        found.crashTimeline = timelineUpTo(*found.crash, found, makeRuns);
}

} // namespace sleuth
