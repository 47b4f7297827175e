#include "core/prints/sheet.h"

#include "core/launch/output.h"
#include "core/prints/sparse_check.h"
#include "core/tensor/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

namespace sleuth {
namespace {

std::vector<std::string> warningsOn(const JudgedPrint& judged, const PrintSubject& subject,
                                    std::span<const KeptPrint> referencePrints) {
    std::vector<std::string> warnings;
    if (const auto hidden = judged.losses.groups.find(Loss::Hidden); hidden != judged.losses.groups.end()) {
        ElementSet found;
        for (const Finding& finding : subject.report->findings)
            found = found | finding.elements;
        const Shape& shape = subject.report->capture.value.shape;
        const ElementSet unseen = found & hidden->second.elements;
        if (!unseen.empty() && subject.valueIn(subject.run)->shape == shape)
            warnings.push_back(fmt::format("It hides {} of the {} elements with a finding, such as {}.", unseen.count(),
                                           found.count(), indexText(shape, unseen.first())));
    }
    for (const KeptPrint& other : referencePrints)
        if (headingOf(other) == headingOf(judged.print) && other.text == judged.print.text) {
            warnings.push_back(fmt::format("Runs {} and {} differ, and print the same.", other.run, judged.print.run));
            break;
        }
    return warnings;
}

} // namespace

const TensorValue* PrintSubject::valueIn(const RunPtr& someRun) const {
    const Capture* capture = someRun ? someRun->find(report->capture.name) : nullptr;
    return capture ? &capture->value : nullptr;
}

PrintSubject subjectOf(const Case& found, const CaptureReport& report) {
    PrintSubject subject{&report};
    for (const auto* findings : {&report.findings, &report.noted})
        for (const Finding& finding : *findings)
            if (subject.valueIn(finding.example.varied))
                return {&report, finding.example.varied, finding.example.reference};
    const auto first = std::ranges::find_if(found.runs, [&](const RunPtr& run) { return subject.valueIn(run); });
    return {&report, first == found.runs.end() ? nullptr : *first};
}

std::vector<const CaptureReport*> capturesThatMatter(const Case& found) {
    const CaptureReport* leading = leadingCapture(found);
    const bool hasResults = std::ranges::any_of(
        found.captures, [](const CaptureReport& report) { return report.capture.role != Role::Leftover; });
    std::vector<const CaptureReport*> reports;
    if (leading)
        reports.push_back(leading);
    for (const CaptureReport& report : found.captures)
        if (&report != leading &&
            (leading ? !report.findings.empty() : !hasResults || report.capture.role != Role::Leftover))
            reports.push_back(&report);
    return reports;
}

std::vector<KeptPrint> printSubjects(std::span<const PrintSubject> subjects, const PrintPlan& plan,
                                     const std::stop_token& stop) {
    struct Place {
        const PrintSubject* subject;
        int run;
        std::size_t host;
        std::size_t job;
    };
    std::vector<Place> places;
    std::vector<std::vector<PrintJob>> jobs(plan.hosts.size());
    const auto add = [&](const PrintSubject& subject, const RunPtr& run) {
        for (const Printer printer : plan.printers)
            for (std::size_t host = 0; host < (printer == Printer::Exact ? 1 : jobs.size()); ++host) {
                places.push_back({&subject, run->number, host, jobs[host].size()});
                jobs[host].push_back({subject.valueIn(run), printer});
            }
    };
    for (const PrintSubject& subject : subjects) {
        const TensorValue* value = subject.valueIn(subject.run);
        const TensorValue* reference = subject.valueIn(subject.reference);
        if (value)
            add(subject, subject.run);
        if (value && reference && compareBits(*reference, *value).any())
            add(subject, subject.reference);
    }

    std::vector<std::future<std::vector<KeptPrint>>> pending;
    for (std::size_t host = 0; host < jobs.size(); ++host)
        pending.push_back(std::async(std::launch::async, [&, host] {
            return plan.hosts[host]->print(jobs[host], plan.options, plan.limits, stop);
        }));
    std::vector<std::vector<KeptPrint>> results(pending.size());
    std::ranges::transform(pending, results.begin(), [](auto& result) { return result.get(); });

    std::vector<KeptPrint> prints;
    for (const Place& place : places) {
        KeptPrint& print = prints.emplace_back(std::move(results[place.host][place.job]));
        print.capture = place.subject->report->capture.name;
        print.run = place.run;
    }
    return prints;
}

PrintSheet makeSheet(const PrintSubject& subject, std::span<const KeptPrint> prints) {
    const TensorValue* value = subject.valueIn(subject.run);
    if (!value)
        return {subject};
    PrintSheet sheet{subject, *value};
    if (value->isSparse())
        sheet.brokenInvariant = brokenInvariant(*value);
    const TensorValue* reference = subject.valueIn(subject.reference);
    const ValueDifference difference = reference ? compareBits(*reference, *value) : ValueDifference();
    sheet.differing = difference.elements;

    std::vector<KeptPrint> referencePrints;
    for (const KeptPrint& print : prints) {
        if (print.capture != subject.report->capture.name)
            continue;
        if (print.run == subject.run->number)
            sheet.columns.push_back({print});
        else if (difference.any() && print.run == subject.reference->number)
            referencePrints.push_back(print);
    }
    for (JudgedPrint& column : sheet.columns)
        if (column.print.error.empty()) {
            column.losses = lossesOf(column.print.text, *value);
            column.warnings = warningsOn(column, subject, referencePrints);
        }
    return sheet;
}

std::vector<PrintSheet> sheetsOf(std::span<const PrintSubject> subjects, std::span<const KeptPrint> kept,
                                 const PrintPlan& plan, const std::stop_token& stop) {
    const auto isKept = [&](const PrintSubject& subject) {
        // A printer that was missing then may be here now.
        return std::ranges::any_of(kept, [&](const KeptPrint& print) {
            return print.capture == subject.report->capture.name && print.run == subject.run->number &&
                   !print.version.empty();
        });
    };
    std::vector<PrintSubject> unprinted(subjects.begin(), subjects.end());
    std::erase_if(unprinted, isKept);
    const std::vector<KeptPrint> prints = printSubjects(unprinted, plan, stop);
    std::vector<PrintSheet> sheets;
    for (const PrintSubject& subject : subjects) {
        if (stop.stop_requested())
            throw Stopped();
        sheets.push_back(makeSheet(subject, isKept(subject) ? kept : prints));
        sheets.back().kept = isKept(subject);
    }
    return sheets;
}

} // namespace sleuth
