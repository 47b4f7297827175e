#include "core/engine/judge/add_evidence.h"

#include "core/engine/judge/devices.h"
#include "core/engine/judge/doubts.h"
#include "core/engine/judge/findings.h"
#include "core/engine/judge/judge.h"
#include "core/engine/judge/ledger.h"
#include "core/engine/judge/notes.h"
#include "core/engine/judge/reasons.h"
#include "core/model/catalogue.h"
#include "core/model/faults.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

void addNonFiniteCaptures(const SeedEvidence& evidence, Case& found) {
    for (const Capture& capture : evidence.example.varied->captures) {
        const auto elements = evidence.elements.find(capture.name);
        if (elements == evidence.elements.end())
            continue;
        const auto isIts = [&](const CaptureReport& report) { return report.capture.name == capture.name; };
        const auto known = std::ranges::find_if(found.captures, isIts);
        CaptureReport& report =
            known == found.captures.end() ? found.captures.emplace_back(CaptureReport{capture}) : *known;
        const bool sameShape = report.capture.value.shape == capture.value.shape;
        report.findings.insert(std::ranges::upper_bound(report.findings, Cause::NonFinite, {}, &Finding::cause),
                               {.cause = Cause::NonFinite,
                                .elements = sameShape ? elements->second : ElementSet(),
                                .reshaped = !sameShape,
                                .example = evidence.example,
                                .origin = evidence.origin});
    }
}

void addSeedEvidence(const SeedEvidence& evidence, Case& found) {
    const SeedSweep& sweep = found.seedSweep.emplace(evidence.sweep);
    found.notes.insert(found.notes.end(), evidence.notes.begin(), evidence.notes.end());
    if (!evidence.doubt.empty())
        found.doubts.push_back({Doubt::Kind::Seeds, evidence.doubt});
    if (sweep.failing.empty() && !evidence.doubt.empty())
        return;
    found.tested.push_back(Cause::NonFinite);
    if (sweep.failing.empty()) {
        const std::string gave =
            sweep.tried == 1 ? "This seed gave no" : fmt::format("None of {} seeds gave a", sweep.tried);
        return found.notes.push_back(say("seeds-finite", gave, evidence.notes.empty() ? "" : " besides"));
    }
    addNonFiniteCaptures(evidence, found);
    if (!evidence.line.empty())
        found.findings.insert(std::ranges::upper_bound(found.findings, Cause::NonFinite, {}, &RunFinding::cause),
                              {.cause = Cause::NonFinite,
                               .variedText = evidence.line,
                               .example = evidence.example,
                               .origin = evidence.origin});
    if (hasMemoryFinding(found)) // That takes the reason, and no finding names the seeds.
        found.notes.push_back(tellFailingSeeds(sweep, evidence.origin));
}

void noteNonFinite(const NonFiniteEvidence& evidence, const RunPtr& baseline, Case& found) {
    found.tested.push_back(Cause::NonFinite);
    found.nonFinite = evidence.clause;
    found.nonFiniteOrigin = evidence.origin;
    for (CaptureReport& report : found.captures)
        if (const auto elements = evidence.elements.find(report.capture.name); elements != evidence.elements.end())
            report.noted.push_back({.cause = Cause::NonFinite,
                                    .elements = elements->second,
                                    .example = {baseline, baseline},
                                    .origin = evidence.origin});
}

} // namespace

void addEvidence(const Evidence& evidence, const Message& unfinished, Case& found) {
    collectFindings(evidence, found);
    found.complete = unfinished.empty();
    found.crash = evidence.crash;
    const bool canaryLives = failedCanary(*evidence.canaryRun).empty();
    for (const auto& [cause, factor] : evidence.factors)
        if (!isMemoryCause(cause) || (canaryLives && reachesCpuTensors(cause, *evidence.canaryRun)))
            found.tested.push_back(cause);
    found.notes = writeNotes(evidence, found);
    found.ledger = writeLedger(evidence, found);

    // Only the first, since it tends to bring the others about.
    if (Message doubt = doubtAboutRuns(evidence, found); !doubt.empty())
        found.doubts.push_back({Doubt::Kind::Runs, std::move(doubt)});
    else if (!unfinished.empty())
        found.doubts.push_back({Doubt::Kind::Unfinished, unfinished});
    else if (Message natural = doubtAboutNaturalRuns(evidence, found); !natural.empty())
        found.doubts.push_back({Doubt::Kind::Runs, std::move(natural)});
    found.doubts.insert(found.doubts.end(), evidence.sightings.begin(), evidence.sightings.end());

    if (evidence.seeds)
        addSeedEvidence(*evidence.seeds, found);
    if (evidence.nonFinite)
        noteNonFinite(*evidence.nonFinite, evidence.comparer.baseline(), found);
    judge(found);
}

} // namespace sleuth
