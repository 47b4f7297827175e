#include "core/casefile/load.h"
#include "core/formats/bad_file.h"
#include "core/formats/claims.h"

#include <set>

namespace sleuth {
namespace {

void requireOfCase(bool holds, const char* broken) {
    if (!holds)
        throw BadFile(broken);
}

void checkElements(const ElementSet& elements, const Capture& capture) {
    requireOfCase(!elements.next(elementCount(capture.value.shape)), "it names elements outside its shape");
}

void checkExample(const Contrast& example) {
    requireOfCase(example.reference && example.varied, "a finding lacks the runs that show it");
}

void checkCapture(const Capture& capture) {
    checkTensor(capture.value);
    if (capture.expected)
        checkTensor(capture.expected->value);
    if (capture.labels && capture.labels->rows)
        checkTensor({.shape = capture.labels->rows->shape, .values = *capture.labels->rows});
}

void checkReport(const CaptureReport& report, const Definedness* definedness) {
    const Capture& capture = report.capture;
    checkCapture(capture);
    for (const auto* findings : {&report.findings, &report.noted}) {
        for (const Finding& finding : *findings) {
            checkElements(finding.elements, capture);
            checkExample(finding.example);
        }
    }
    if (!definedness)
        return;
    checkTensor(definedness->bits);
    requireOfCase(definedness->bits.shape == capture.value.shape &&
                      definedness->bits.dtype().bytes() == capture.value.dtype().bytes(),
                  "memcheck's bits do not fit it");
    checkElements(definedness->undefined, capture);
    checkElements(definedness->withinFills, capture);
    for (const TracedElements& traced : definedness->sources)
        checkElements(traced.elements, capture);
}

void checkRuns(const Case& found) {
    requireOfCase(!found.runs.empty() ||
                      (found.verdict == Verdict::Inconclusive && found.captures.empty() && found.findings.empty()),
                  "it has results, but no runs");
    std::set<const Run*> runs;
    std::set<int> numbers;
    for (const RunPtr& run : found.runs) {
        requireOfCase(run->number > 0 && numbers.insert(run->number).second, "its runs are not numbered one by one");
        runs.insert(run.get());
    }
    for (const KeptPrint& print : found.prints)
        requireOfCase(print.run == 0 || numbers.contains(print.run), "a print is of a run that it does not have");
    const auto addExample = [&](const auto& finding) {
        checkExample(finding.example);
        runs.insert({finding.example.reference.get(), finding.example.varied.get()});
    };
    forEachFinding(found, addExample);
    for (const CaptureReport& report : found.captures)
        for (const Finding& finding : report.noted)
            addExample(finding);
    for (const Run* run : runs)
        for (const Capture& capture : run->captures)
            readingIn("capture " + quotedWord(capture.name), [&] { checkCapture(capture); });
}

} // namespace

void checkTimeline(const Timeline& timeline) {
    checkTensor({.shape = timeline.entries.shape, .values = timeline.entries});
    const std::vector<Timeline::Entry> entries = timeline.readEntries();
    requireOfCase(entries.size() == timeline.stepCount() && timeline.source < entries.size(),
                  "its timeline lacks steps");
    for (const Timeline::Entry& entry : entries)
        requireOfCase(entry.label < timeline.labels.size(), "a step of its timeline has no label");
    for (const StepValues& kept : timeline.kept) {
        requireOfCase(kept.step < entries.size(), "its timeline has the value of a step that it lacks");
        checkTensor(kept.value);
        if (kept.reference)
            checkTensor(*kept.reference);
    }
}

void checkCase(const Case& found) {
    std::set<std::string> names;
    for (const CaptureReport& report : found.captures) {
        const std::string& name = report.capture.name;
        names.insert(name);
        readingIn("capture " + quotedWord(name),
                  [&] { checkReport(report, found.memcheck ? found.memcheck->find(name) : nullptr); });
    }
    if (found.memcheck)
        for (const auto& [name, definedness] : found.memcheck->captures)
            requireOfCase(names.contains(name), "memcheck's evidence is of a capture that it does not have");
    checkRuns(found);
}

} // namespace sleuth
