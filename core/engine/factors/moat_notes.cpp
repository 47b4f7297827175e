#include "core/engine/factors/moat_notes.h"

#include "core/guest/heap/plan.h"
#include "core/model/catalogue.h"

namespace sleuth {
namespace {

bool isReportedAs(const Experiment& experiment, Cause cause) {
    return experiment.hasEffect(cause) ||
           std::ranges::count(experiment.evidence.strayWrites, cause, &StrayWriteEvidence::cause) > 0;
}

/// " at repro.py:4", or nothing. It takes one more run.
std::string placeOfFarRead(Experiment& experiment, const Run& run) {
    if (!experiment.request.findsOrigins || !experiment.traits.isPython)
        return "";
    const RunPtr followed = experiment.once(run.conditions.with({.selection = heap::Selection{}}));
    for (const heap::FarAccess& access : followed->heap.farAccesses) {
        const auto file = followed->heap.sourceFiles.find(access.site >> 32);
        if (access.offset == run.heap.farAccesses[0].offset && file != followed->heap.sourceFiles.end())
            return " at " + describe(SourceLine{file->second, static_cast<int>(access.site & INT32_MAX)});
    }
    return "";
}

void noteFarRead(Experiment& experiment, const std::vector<RunPtr>& runs) {
    const bool garbageMatters =
        std::ranges::any_of(memoryCauses, [&](Cause cause) { return isReportedAs(experiment, cause); });
    const auto reader = std::ranges::find_if(runs, [&](const RunPtr& run) {
        const bool mayBeProvoked = garbageMatters && run->conditions.fills() != Fills{};
        return !run->heap.farAccesses.empty() && !run->conditions.isAuxiliary() && !mayBeProvoked;
    });
    if (reader == runs.end() || isReportedAs(experiment, Cause::OutOfBounds))
        return;
    const heap::FarAccess& first = (*reader)->heap.farAccesses[0];
    experiment.note(
        say("far-read", describeOffset(first.offset, first.block.size), placeOfFarRead(experiment, **reader)));
}

} // namespace

void noteMoats(Experiment& experiment) {
    const std::vector<RunPtr> runs = experiment.runs();
    noteFarRead(experiment, runs);
    for (const RunPtr& run : runs) {
        const heap::MoatLimits& limits = run->heap.moatLimits;
        if (run->conditions.isAuxiliary())
            continue;
        if (limits.ranOut)
            experiment.note(say("moats-ran-out"));
        if (limits.unavailable)
            experiment.note(say("moats-unavailable"));
        if (limits.overrun)
            experiment.note(say("moats-overrun", heap::mostFarPages));
    }
}

} // namespace sleuth
