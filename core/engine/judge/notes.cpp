#include "core/engine/judge/notes.h"

#include "core/guest/heap/plan.h"
#include "core/launch/kill_retry.h"
#include "core/model/suite.h"
#include "core/tensor/sparse.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

using Notes = std::vector<std::string>;

/// "`a`, `b`, `c` and 7 more".
std::string someOf(const std::vector<std::string>& names) {
    const auto shown = std::min<std::size_t>(names.size(), 3);
    return fmt::format("`{}`{}", fmt::join(std::span(names).first(shown), "`, `"),
                       names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : "");
}

bool isFarOff(const Finding& finding, const std::string& name) {
    const Capture* ours = finding.example.reference->find(name);
    const Capture* theirs = finding.example.varied->find(name);
    return !ours || !theirs || largestDistance(ours->value, theirs->value) > 0.1 * magnitudes(ours->value).largest;
}

void noteCaptures(const Case& found, Notes& notes) {
    std::map<Cause, std::vector<std::string>> harmless;
    std::vector<std::string> elsewhere;
    std::vector<std::string> folded;
    std::vector<std::string> farOff;
    for (const CaptureReport& report : found.captures) {
        const Capture& capture = report.capture;
        for (const Finding& finding : report.noted)
            if (auto& names = harmless[finding.cause]; names.empty() || names.back() != capture.name)
                names.push_back(capture.name);
        if (std::ranges::any_of(report.findings, [&](const Finding& finding) {
                return finding.rounding && isFarOff(finding, capture.name);
            }))
            farOff.push_back(capture.name);
        if (capture.device != "cpu")
            elsewhere.push_back(capture.name);
        if (capture.name.ends_with(" (the rest)"))
            folded.push_back(capture.name);
        if (capture.value.isSparse())
            if (const std::string broken = locateStoredValues(capture.value).malformed; !broken.empty())
                notes.push_back(fmt::format("The sparse tensor `{}` is malformed: {}.", capture.name, broken));
    }
    for (const auto& [cause, names] : harmless)
        notes.push_back(fmt::format("{} {} on {}, but that reaches no result.", someOf(names),
                                    names.size() == 1 ? "depends" : "depend", wordsFor(cause).dependsOn));
    if (!farOff.empty())
        notes.push_back(
            fmt::format("What begins as rounding ends far off in {}. Later steps can magnify it so.", someOf(farOff)));
    if (!elsewhere.empty())
        notes.push_back(
            fmt::format("Memory on a device is not varied, so {} may hold garbage unseen.", someOf(elsewhere)));
    if (!folded.empty())
        notes.push_back(fmt::format("Captures past the limit are compared only as a whole, in {}.", someOf(folded)));
}

/// Nothing tells a scratch buffer from a result that was never printed, and to guess could hide a fault.
void noteLeftoversAsResults(const Run& baseline, const Case& found, Notes& notes) {
    std::vector<std::string> names;
    for (const CaptureReport& report : found.captures) {
        if (report.capture.role != Role::Leftover)
            return;
        if (!report.findings.empty() && isMemoryCause(report.findings[0].cause))
            names.push_back(report.capture.name);
    }
    const auto ofMemory = [](const RunFinding& finding) { return isMemoryCause(finding.cause); };
    if (!names.empty() && !baseline.standardOutput.empty() && std::ranges::none_of(found.findings, ofMemory))
        notes.push_back(fmt::format("Memory does not change the printed text. Leftover variables count because no "
                                    "tensor is printed or saved: if {} may hold garbage, print `loss` for "
                                    "`loss.item()`, or pass your result to `tensorsleuth.probe`.",
                                    someOf(names)));
}

void noteTests(const Case& found, Notes& notes) {
    std::map<TestReport::Standing, std::vector<std::string>> names;
    for (const TestReport& report : testReports(found))
        names[report.standing].push_back(report.name);
    if (const auto& failing = names[TestReport::Standing::Fails]; !failing.empty())
        notes.push_back(
            fmt::format("{} failed in every run: no factor is to blame, and none is ruled out.", someOf(failing)));
    if (const auto& skipped = names[TestReport::Standing::Skipped]; !skipped.empty())
        notes.push_back(fmt::format("Skipped or expected to fail, and so not cleared: {}.", someOf(skipped)));
    if (const auto& untested = names[TestReport::Standing::Untested]; !untested.empty() && found.complete)
        notes.push_back(fmt::format("Not tested under every condition, and so not cleared: {}.", someOf(untested)));
}

void noteRuns(const Run& baseline, const Case& found, Notes& notes) {
    std::map<std::string, std::vector<std::string>> omittedByReason;
    std::set<std::pair<std::string_view, std::string_view>> seen;
    for (const Omission& omission : baseline.omissions)
        if (seen.emplace(omission.reason, omission.name).second)
            omittedByReason[omission.reason].push_back(omission.name);
    for (const auto& [reason, names] : omittedByReason)
        notes.push_back(fmt::format("{} could not be tested: {}.", someOf(names), reason));
    if (!baseline.writtenFiles.empty() && baseline.tests.empty())
        notes.push_back(fmt::format("Each run wrote its own copy of {}, since discarded. Your files are untouched.",
                                    someOf(baseline.writtenFiles)));
    if (baseline.readStandardInput)
        notes.emplace_back("The scenario reads standard input, which is empty in every run.");

    bool warned = false;
    bool partlyFilled = false;
    for (const RunPtr& run : found.runs) {
        if (std::ranges::count(run->notes, replacesKilledRunNote) > std::ranges::count(notes, replacesKilledRunNote))
            notes.emplace_back(replacesKilledRunNote);
        partlyFilled |= run->heap.partlyFilledBlocks > 0;
        if (warned || run->conditions.fills() == Fills{} || run->conditions.isAuxiliary())
            continue;
        for (const std::string& warning : run->warnings) {
            if (!warned && std::ranges::count(baseline.warnings, warning) == 0) {
                notes.push_back(fmt::format("With {}, Python also warned: {}", describe(run->conditions),
                                            warning.substr(0, warning.find('\n'))));
                warned = true;
            }
        }
    }
    if (partlyFilled)
        notes.push_back(fmt::format("Only the first {} GiB of a block are poisoned, and one was larger.",
                                    heap::largestFilledBytes >> 30));
}

} // namespace

std::string devicesUsedIn(const Run& run) {
    std::set<std::string> devices;
    for (const Capture& capture : run.captures)
        devices.insert(capture.device);
    devices.erase("cpu");
    // What was computed there may have been copied back before it was captured.
    for (const char* runtime : {"cuda", "xpu"})
        if (run.libraries.contains(runtime))
            devices.insert(runtime);
    return fmt::format("{}", fmt::join(devices, " and "));
}

int countDifferingNaturalRuns(const Evidence& evidence, const Case& found) {
    const auto isResult = [](const CaptureReport& report) { return report.capture.role != Role::Leftover; };
    const bool hasResults = std::ranges::any_of(found.captures, isResult);
    return static_cast<int>(std::ranges::count_if(evidence.naturalRuns, [&](const RunPtr& run) {
        const RunDifference difference = evidence.comparer.compareWithNoise({evidence.naturalRuns[0], run});
        return difference.text || difference.outcome || !difference.tests.empty() ||
               std::ranges::any_of(difference.captures, [&](const auto& entry) {
                   const Capture* capture = run->find(entry.first);
                   return !hasResults || !capture || capture->role != Role::Leftover;
               });
    }));
}

std::vector<std::string> writeNotes(const Evidence& evidence, const Case& found) {
    Notes notes = evidence.comparer.baseline()->notes;
    notes.insert(notes.end(), evidence.originNotes.begin(), evidence.originNotes.end());
    noteCaptures(found, notes);
    noteLeftoversAsResults(*evidence.comparer.baseline(), found, notes);
    noteTests(found, notes);
    noteRuns(*evidence.comparer.baseline(), found, notes);

    const auto hasUnsteadyText = [](const auto& entry) {
        return entry.second.unconfirmed.contains({Subject::Kind::Text});
    };
    if (const auto line = evidence.comparer.maskedLine())
        notes.push_back(
            fmt::format("Text that differs between identical runs is masked, as in `{}`.", line->substr(0, 100)));
    else if (std::ranges::any_of(evidence.factors, hasUnsteadyText))
        notes.emplace_back("The printed text differed in some runs, and not again when they were repeated.");

    if (evidence.naturalRuns.size() > 1) {
        const int differing = countDifferingNaturalRuns(evidence, found);
        notes.push_back(differing == 0
                            ? fmt::format("All {} natural runs agree.", evidence.naturalRuns.size())
                            : fmt::format("{} of {} natural runs {} from the first.", differing,
                                          evidence.naturalRuns.size(), differing == 1 ? "differs" : "differ"));
    }
    return notes;
}

} // namespace sleuth
