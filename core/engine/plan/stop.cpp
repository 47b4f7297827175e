#include "core/engine/plan/stop.h"

#include "core/engine/factors/non_finite_scan.h"
#include "core/engine/origins/site.h"
#include "core/model/catalogue.h"

namespace sleuth {
namespace {

std::string nameOfSubject(const Subject& subject) {
    switch (subject.kind) {
    case Subject::Kind::Text:
        return "its text";
    case Subject::Kind::Outcome:
        return "how it ended";
    default:
        return "`" + subject.captureName + "`";
    }
}

Subjects explainedSoFar(const Experiment& experiment) {
    Subjects explained;
    for (const auto& [cause, factor] : experiment.evidence.factors)
        for (const Contrast& contrast : factor.contrasts)
            explained.merge(experiment.compare(contrast).subjects());
    return explained;
}

/// A NaN that comes with a fill of NaN, and nothing else varied, is no flake.
void keepPoisonedResult(Experiment& experiment) {
    const Contrast contrast{experiment.baseline(), experiment.evidence.canaryRun};
    if (resultsAmong(experiment.compare(contrast).subjects(), *experiment.baseline()).empty() ||
        std::ranges::any_of(memoryCauses, [&](Cause cause) { return experiment.hasEffect(cause); }) ||
        !scanOneRun(contrast.varied).fails() || scanOneRun(contrast.reference).fails())
        return;
    experiment.addEffect(Cause::Uninitialized, contrast);
    experiment.evidence.sightings.push_back({Doubt::Kind::CauseOpen, say("kind-of-memory-open")});
}

} // namespace

void accountForStop(Experiment& experiment) {
    keepPoisonedResult(experiment);
    Evidence& evidence = experiment.evidence;
    const Run& baseline = *experiment.baseline();
    Subjects told = explainedSoFar(experiment);
    for (const RunPtr& run : experiment.runs()) {
        if (run->conditions.isAuxiliary() || !run->conditions.isSameProgramAs(baseline.conditions) ||
            run->conditions.process == Process::Natural)
            continue;
        Subjects changed = resultsAmong(experiment.changesIn(run).subjects(), baseline);
        std::erase_if(changed, [&](const Subject& subject) { return told.contains(subject); });
        if (!changed.empty())
            evidence.sightings.push_back({Doubt::Kind::Runs, say("difference-not-examined", describe(run->conditions),
                                                                 nameOfSubject(*changed.begin()))});
        told.merge(changed);
    }
    const auto writesAstray = [](const RunPtr& run) { return !run->heap.strayWrites.empty(); };
    if (evidence.strayWrites.empty() && std::ranges::any_of(experiment.runs(), writesAstray))
        evidence.sightings.push_back({Doubt::Kind::Runs, say("stray-write-not-examined")});
    if (!evidence.nonFinite && !evidence.seeds && scanOneRun(experiment.baseline()).fails())
        evidence.sightings.push_back({Doubt::Kind::Runs, say("non-finite-not-examined")});
}

} // namespace sleuth
