#include "core/engine/factors/steady_non_finite.h"

#include "core/engine/origins/first_non_finite.h"
#include "core/engine/origins/site.h"
#include "core/model/catalogue.h"

namespace sleuth {
namespace {

/// The baseline's zeros stand in for garbage, and may well be divided by.
bool garbageReachesAResult(const Experiment& experiment) {
    for (const auto& [cause, factor] : experiment.evidence.factors)
        for (const Contrast& contrast : isMemoryCause(cause) ? factor.contrasts : std::vector<Contrast>())
            if (!resultsAmong(experiment.compare(contrast).subjects(), *experiment.baseline()).empty())
                return true;
    return false;
}

/// Null if only text is left.
const Capture* firstSighted(const ScannedRun& scanned) {
    const auto first = std::ranges::find_if(
        scanned.run->captures, [&](const Capture& capture) { return scanned.captures.contains(capture.name); });
    return first == scanned.run->captures.end() ? nullptr : &*first;
}

std::string whatHolds(const ScannedRun& scanned) {
    const Capture* first = firstSighted(scanned);
    return first ? nameAndPlace(*first) + " holds" : "the printed text has";
}

bool showsInEveryRun(const Experiment& experiment, const ScannedRun& scanned) {
    const Capture* first = firstSighted(scanned);
    return std::ranges::all_of(experiment.runs(), [&](const RunPtr& run) {
        if (run->conditions.isAuxiliary() || !experiment.changesIn(run).any())
            return true;
        const ScannedRun other = scanOneRun(run);
        return first ? other.captures.contains(first->name) : !other.line.empty();
    });
}

} // namespace

NonFiniteEvidence examineNonFinite(Experiment& experiment) {
    ScannedRun scanned = scanOneRun(experiment.baseline());
    if (!scanned.fails() || garbageReachesAResult(experiment))
        return {};
    const bool isTraced = experiment.traits.isPython && experiment.baseline()->tests.empty();
    if (isTraced)
        experiment.listener.stageBegan("Following a NaN or inf");
    const FirstNonFinite first = isTraced ? findFirstNonFinite(experiment, scanned, false) : FirstNonFinite();
    if (!first.isComputed) {
        if (const Capture* capture = firstSighted(scanned); capture && capture->role != Role::Leftover)
            experiment.note(first.wasSeenWhole ? say("non-finite-meant", whatHolds(scanned))
                                               : say("non-finite-untraced", whatHolds(scanned)));
        return {};
    }
    std::erase_if(scanned.captures,
                  [&](const auto& entry) { return !first.captures.contains(nameWithoutTurn(entry.first)); });
    const Message clause =
        say("non-finite", whatHolds(scanned), showsInEveryRun(experiment, scanned) ? "every run" : "the baseline run");
    if (!first.origin)
        experiment.note(first.whyNone);
    return {first.origin ? say("non-finite-from", clause, first.summary) : clause, scanned.captures, first.origin};
}

} // namespace sleuth
