#include "core/engine/judge/notes.h"

#include "core/base/text.h"
#include "core/engine/judge/devices.h"
#include "core/guest/heap/plan.h"
#include "core/model/catalogue.h"
#include "core/model/suite.h"
#include "core/tensor/sparse.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

using Notes = std::vector<Message>;

bool isFarOff(const Finding& finding, const std::string& name) {
    const Capture* ours = finding.example.reference->find(name);
    const Capture* theirs = finding.example.varied->find(name);
    return !ours || !theirs || largestDistance(ours->value, theirs->value) > 0.1 * magnitudes(ours->value).largest;
}

void noteCaptures(const Case& found, Notes& notes) {
    std::map<Cause, std::vector<std::string>> harmless;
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
        if (capture.value.dtype().name() == "digest")
            folded.push_back(capture.name);
        if (capture.value.isSparse())
            if (const std::string broken = locateStoredValues(capture.value).malformed; !broken.empty())
                notes.push_back(say("sparse-malformed", capture.name, broken));
    }
    for (const auto& [cause, names] : harmless)
        notes.push_back(say("reaches-no-result", someOf(names) + (names.size() == 1 ? " depends" : " depend"),
                            wordsFor(cause).dependsOn));
    if (!farOff.empty())
        notes.push_back(say("rounding-magnified", someOf(farOff)));
    if (!folded.empty())
        notes.push_back(say("captures-folded", someOf(folded)));
}

void noteTests(const Case& found, Notes& notes) {
    std::map<TestReport::Standing, std::vector<std::string>> names;
    for (const TestReport& report : testReports(found))
        names[report.standing].push_back(report.name);
    if (const auto& failing = names[TestReport::Standing::Fails]; !failing.empty())
        notes.push_back(say("tests-always-fail", someOf(failing)));
    if (const auto& skipped = names[TestReport::Standing::Skipped]; !skipped.empty())
        notes.push_back(say("tests-skipped", someOf(skipped)));
    if (const auto& untested = names[TestReport::Standing::Untested]; !untested.empty() && found.complete)
        notes.push_back(say("tests-not-cleared", someOf(untested)));
}

void noteRuns(const Run& baseline, const Case& found, Notes& notes) {
    std::map<std::string, std::vector<std::string>> omittedByReason;
    std::set<std::pair<std::string_view, std::string_view>> seen;
    for (const Omission& omission : baseline.omissions)
        if (seen.emplace(omission.reason, omission.name).second)
            omittedByReason[omission.reason].push_back(omission.name);
    for (const auto& [reason, names] : omittedByReason)
        notes.push_back(say("captures-omitted", someOf(names), reason));
    if (!baseline.writtenFiles.empty() && baseline.tests.empty())
        notes.push_back(say("files-discarded", someOf(baseline.writtenFiles)));
    if (baseline.readStandardInput)
        notes.push_back(say("input-empty"));

    const Message killed = say("run-killed");
    bool warned = false;
    bool partlyFilled = false;
    for (const RunPtr& run : found.runs) {
        if (std::ranges::count(run->notes, killed) > std::ranges::count(notes, killed))
            notes.push_back(killed);
        partlyFilled |= run->heap.partlyFilledBlocks > 0;
        if (warned || run->conditions.fills() == Fills{} || run->conditions.isAuxiliary())
            continue;
        for (const std::string& warning : run->warnings) {
            if (!warned && std::ranges::count(baseline.warnings, warning) == 0) {
                notes.push_back(say("python-warned", describe(run->conditions), warning.substr(0, warning.find('\n'))));
                warned = true;
            }
        }
    }
    noteSwitchedOffCompilation(found.runs, notes);
    if (partlyFilled)
        notes.push_back(say("block-partly-filled", heap::largestFilledBytes >> 30));
}

/// One example of a timing: a line if there is one, since it shows more than a name.
std::string_view exampleOfTiming(const Comparer& comparer) {
    const Timings& timings = comparer.timings();
    for (const Stream stream : allStreams)
        if (const std::string_view line = timings.text().reachIn(textOf(*comparer.baseline(), stream)).line;
            !line.empty())
            return line;
    for (const Capture& capture : comparer.baseline()->captures)
        if (timings.captures().contains(capture.name))
            return capture.name;
    return "";
}

void noteWhatWasLetPass(const Evidence& evidence, const Case& found, Notes& notes) {
    const auto beginningOf = [](std::string_view line) {
        constexpr std::size_t longest = 100;
        return line.size() <= longest ? line : line.substr(0, characterStart(line, longest));
    };
    const RunPtr& baseline = evidence.comparer.baseline();
    if (const std::string_view example = exampleOfTiming(evidence.comparer); !example.empty())
        notes.push_back(say("timings", beginningOf(example)));
    std::string maskedLine;
    std::optional<Cause> reorders;
    for (const RunPtr& run : found.runs) {
        if (run->conditions.isAuxiliary() || run->conditions.process == Process::Natural ||
            !run->conditions.isSameProgramAs(baseline->conditions))
            continue;
        const RunDifference difference = evidence.comparer.compareWithNoise({baseline, run});
        if (maskedLine.empty())
            maskedLine = difference.maskedLine;
        const auto* const named = std::ranges::find_if(allCauses, [&](Cause cause) {
            return wordsFor(cause).reordersLines && run->conditions.levels[cause] != wordsFor(cause).pinned;
        });
        if (difference.isReordered && reorders != Cause::Scheduling)
            reorders = named == allCauses.end() ? Cause::Scheduling : *named;
    }
    if (!maskedLine.empty())
        notes.push_back(say("text-masked", beginningOf(maskedLine)));
    if (reorders)
        notes.push_back(say("lines-reordered", wordsFor(*reorders).dependsOn));
}

} // namespace

void noteSwitchedOffCompilation(const std::vector<RunPtr>& runs, std::vector<Message>& notes) {
    const auto wasSwitchedOff = [](const RunPtr& run) {
        return run->compiled.wasSwitchedOff && run->conditions.runsCompiledCode();
    };
    if (const Message note = say("watched-without-compilation");
        std::ranges::any_of(runs, wasSwitchedOff) && std::ranges::count(notes, note) == 0)
        notes.push_back(note);
}

std::string someOf(const std::vector<std::string>& names) {
    const auto shown = std::min<std::size_t>(names.size(), 3);
    return fmt::format("`{}`{}", fmt::join(std::span(names).first(shown), "`, `"),
                       names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : "");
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

std::vector<Message> writeNotes(const Evidence& evidence, const Case& found) {
    Notes notes = evidence.comparer.baseline()->notes;
    notes.insert(notes.end(), evidence.notes.begin(), evidence.notes.end());
    noteCaptures(found, notes);
    noteDevices(reachByDevice(*evidence.comparer.baseline(), *evidence.canaryRun), found, notes);
    noteTests(found, notes);
    noteRuns(*evidence.comparer.baseline(), found, notes);

    noteWhatWasLetPass(evidence, found, notes);

    if (evidence.naturalRuns.size() > 1) {
        const int differing = countDifferingNaturalRuns(evidence, found);
        notes.push_back(differing == 0 ? say("natural-runs-agree", evidence.naturalRuns.size())
                                       : say("natural-runs-differ", differing, evidence.naturalRuns.size(),
                                             differing == 1 ? "differs" : "differ"));
    }
    return notes;
}

} // namespace sleuth
