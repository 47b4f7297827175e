#include "core/compare/paired_runs.h"

namespace sleuth {
namespace {

constexpr std::uint64_t mostElementsOfCloseStep = 1 << 22;
constexpr std::uint64_t mostElementsOfDistantStep = 1 << 18;

WantedStep wantedStepOf(const StepLabel& label, std::uint32_t turn, std::uint64_t mostElements) {
    return {label.name, label.at.line, label.module, label.phase, turn, mostElements};
}

bool repeatsStep(const StepLog& again, const StepLog& first, std::uint32_t step) {
    return step < again.steps.size() && again.steps[step].digest == first.steps[step].digest &&
           again.labelOf(step).turnKey() == first.labelOf(step).turnKey();
}

} // namespace

PairedRuns::PairedRuns(RunOnBoth runOnBoth)
    : runOnBoth_(std::move(runOnBoth)), runs_(runOnBoth_({}, {})), pairs_(pairSteps(older(), newer())) {}

PairedRuns::State PairedRuns::stateOf(std::uint32_t step) const {
    const std::uint32_t twin = pairs_.inOlder[step].step;
    if (twin == StepPairs::none)
        return State::Unknown;
    const Step& ours = newer().steps[step];
    const Step& theirs = older().steps[twin];
    const bool hasSameBits = ours.digest == theirs.digest && !ours.hasAny(Step::Unread) && !theirs.hasAny(Step::Unread);
    if (const Measured* values = measured(step))
        return values->gap.isFar() ? State::Far : hasSameBits && !values->gap.isRetyped() ? State::Same : State::Near;
    return hasSameBits ? State::Same : tried_.contains(step) ? State::Unknown : State::Pending;
}

const PairedRuns::Measured* PairedRuns::measured(std::uint32_t step) const {
    const auto found = measured_.find(step);
    return found == measured_.end() ? nullptr : &found->second;
}

const std::pair<OtherInputs, OtherInputs>* PairedRuns::otherInputsOf(std::uint32_t step) const {
    const auto found = otherInputs_.find(step);
    return found == otherInputs_.end() ? nullptr : &found->second;
}

bool PairedRuns::isWorthFetching(std::uint32_t step) const {
    return pairs_.inOlder[step].step != StepPairs::none && !tried_.contains(step);
}

void PairedRuns::fetch(const std::vector<std::uint32_t>& close, const std::vector<std::uint32_t>& distant) {
    std::map<std::uint32_t, std::uint64_t> mostElements;
    for (const std::uint32_t step : distant)
        mostElements[step] = mostElementsOfDistantStep;
    for (const std::uint32_t step : close)
        mostElements[step] = mostElementsOfCloseStep;
    const std::vector<std::uint32_t> olderTurns = turnsIn(older());
    const std::vector<std::uint32_t> newerTurns = turnsIn(newer());
    StepWatch ofOlder{.endsAfterWanted = true};
    StepWatch ofNewer = ofOlder;
    for (const auto& [step, most] : mostElements) {
        const std::uint32_t twin = pairs_.inOlder[step].step;
        ofOlder.wanted.push_back(wantedStepOf(older().labelOf(twin), olderTurns[twin], most));
        ofNewer.wanted.push_back(wantedStepOf(newer().labelOf(step), newerTurns[step], most));
    }

    const Contrast again = runOnBoth_(ofOlder, ofNewer);
    const StepLog& theirs = again.reference->log;
    const StepLog& ours = again.varied->log;
    tried_.insert(close.begin(), close.end());
    for (const auto& [step, most] : mostElements) {
        const StepPairs::Twin twin = pairs_.inOlder[step];
        if (!repeatsStep(ours, newer(), step) || !repeatsStep(theirs, older(), twin.step))
            continue;
        if (ours.otherInputs.contains(step) && theirs.otherInputs.contains(twin.step))
            otherInputs_[step] = {theirs.otherInputs.at(twin.step), ours.otherInputs.at(step)};
        if (!ours.values.contains(step) || !theirs.values.contains(twin.step))
            continue;
        tried_.insert(step);
        const ValueGap gap = gapBetweenSteps(theirs.values.at(twin.step), ours.values.at(step));
        // Operators with other shapes are more likely no twins after all.
        if (!gap.isReshaped || newer().labelOf(step).kind != StepLabel::Kind::Operator)
            measured_[step] = {gap, magnitudes(ours.values.at(step))};
    }
}

} // namespace sleuth
