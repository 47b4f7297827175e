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
    chosenByUser_ &= !step_;
    step_.reset();
    stepCase_.reset();
    story_ = {};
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
    const bool showedStep = step_.has_value();
    if (showedStep)
        focus(leadingCapture(*found_), nullptr);
    finding_ = nullptr;
    runFinding_ = &finding;
    run_ = finding.example.varied;
    reference_ = finding.example.reference;
    followFinding();
    emit changed(showedStep ? Scope::Capture : Scope::Runs);
}

void Selection::showStep(const ShownStep& step, CasePtr values) {
    step_ = step;
    // Panels may look at the old one until they hear of the change.
    const CasePtr old = std::exchange(stepCase_, std::move(values));
    report_ = stepCase_ ? &stepCase_->captures.front() : nullptr;
    runs_ = stepCase_ ? stepCase_->runs : std::vector<RunPtr>();
    suspects_ = report_ ? suspectElements(*stepCase_, *report_) : ElementSet();
    if (report_) {
        reference_ = runs_.front();
        run_ = runs_.back();
    }
    element_.reset();
    if (report_ && elementCount(report_->capture.value.shape) > 0)
        element_ = suspects_.next(0).value_or(0);
    emit changed(Scope::Capture);
}

void Selection::leaveStep() {
    if (step_)
        runs_ = comparableRuns(*found_);
    step_.reset();
    stepCase_.reset();
}

void Selection::followFinding() {
    if (finding_ || runFinding_)
        story_ = origin() ? storyOf(found_, origin()) : Story();
    if (found_ && !story_.timeline && (found_->crashTimeline || (!finding_ && !runFinding_)))
        story_ = storyOf(found_);
}

const Origin* Selection::origin() const {
    if (step_)
        return story_.origin;
    return finding_ ? finding_->origin.get() : runFinding_ ? runFinding_->origin.get() : nullptr;
}

void Selection::addRun(const RunPtr& run) {
    if (!found_ || run->conditions.isAuxiliary() || std::ranges::count(runs_, run) > 0)
        return;
    runs_.insert(std::ranges::upper_bound(runs_, run->number, {}, &Run::number), run);
    emit runAdded();
}

void Selection::focus(const CaptureReport* report, const Finding* finding) {
    leaveStep();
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
    followFinding();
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
