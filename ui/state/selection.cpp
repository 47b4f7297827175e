#include "ui/state/selection.h"

#include <algorithm>

namespace sleuth {
namespace {

const Finding* worstFinding(const CaptureReport& report) {
    const std::vector<Finding>& findings = report.findings.empty() ? report.noted : report.findings;
    const auto worst = std::ranges::min_element(
        findings, {}, [](const Finding& finding) { return std::pair(!isFault(finding), finding.cause); });
    return worst == findings.end() ? nullptr : &*worst;
}

} // namespace

void Selection::setCase(CasePtr found) {
    const CasePtr earlier = std::exchange(found_, std::move(found));
    runs_ = found_ ? comparableRuns(*found_) : std::vector<RunPtr>();
    const CaptureReport* kept = nullptr;
    if (found_ && report_ && chosenByUser_)
        for (const CaptureReport& report : found_->captures)
            if (report.capture.name == report_->capture.name &&
                report.capture.value.shape == report_->capture.value.shape)
                kept = &report;
    chosenByUser_ = kept != nullptr;

    const CaptureReport* report = kept || !found_ ? kept : leadingCapture(*found_);
    if (!report && found_ && !found_->captures.empty())
        report = &found_->captures.front();
    const auto element = element_;
    const Contrast runs{reference_, run_};
    focus(report, nullptr);
    if (kept) {
        element_ = element;
        if (std::ranges::count(found_->runs, runs.reference) > 0 && std::ranges::count(found_->runs, runs.varied) > 0) {
            reference_ = runs.reference;
            run_ = runs.varied;
        }
    }
    emit changed(Scope::Case);
}

void Selection::showCapture(const CaptureReport& report, const Finding* finding) {
    chosenByUser_ = true;
    focus(&report, finding);
    emit changed(Scope::Capture);
}

void Selection::showRunFinding(const RunFinding& finding) {
    finding_ = nullptr;
    runFinding_ = &finding;
    run_ = finding.example.varied;
    reference_ = finding.example.reference;
    emit changed(Scope::Runs);
}

const Origin* Selection::origin() const {
    return finding_ ? finding_->origin.get() : runFinding_ ? runFinding_->origin.get() : nullptr;
}

void Selection::addRun(const RunPtr& run) {
    if (!found_ || run->conditions.isAuxiliary() || std::ranges::count(runs_, run) > 0)
        return;
    runs_.insert(std::ranges::upper_bound(runs_, run->number, {}, &Run::number), run);
    emit runAdded();
}

void Selection::focus(const CaptureReport* report, const Finding* finding) {
    report_ = report;
    suspects_ = report ? suspectElements(*found_, *report) : ElementSet();
    element_.reset();
    run_ = reference_ = found_ && !found_->runs.empty() ? found_->runs.front() : nullptr;
    if (report && !finding)
        finding = worstFinding(*report);
    finding_ = finding;
    runFinding_ = !finding && found_ && !found_->findings.empty() ? &found_->findings.front() : nullptr;
    if (finding_ || runFinding_) {
        const Contrast& example = finding_ ? finding_->example : runFinding_->example;
        run_ = example.varied;
        reference_ = example.reference;
    }
    if (finding && !finding->elements.empty())
        element_ = finding->elements.first();
    else if (report && elementCount(report->capture.value.shape) > 0)
        element_ = 0;
}

void Selection::showRuns(RunPtr run, RunPtr reference) {
    if (run == run_ && reference == reference_)
        return;
    chosenByUser_ = true;
    run_ = std::move(run);
    reference_ = std::move(reference);
    emit changed(Scope::Runs);
}

void Selection::pick(std::uint64_t element) {
    chosenByUser_ = true;
    element_ = element;
    emit changed(Scope::Element);
}

void Selection::goTo(std::uint64_t element) {
    pick(element);
    emit closeUpWanted();
}

} // namespace sleuth
