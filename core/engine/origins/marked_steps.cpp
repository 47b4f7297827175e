#include "core/engine/origins/marked_steps.h"

#include "core/tensor/non_finite.h"

#include <zlib.h>

#include <algorithm>

namespace sleuth {
namespace {

/// Numbers the labels of both runs alike. Which worker gets which task is up to chance, so the process does not count.
class LabelNumbers {
public:
    std::vector<std::size_t> of(const StepLog& log) {
        std::vector<std::size_t> numbers(log.labels.size());
        std::ranges::transform(log.labels, numbers.begin(), [this](const StepLabel& label) {
            return known_.try_emplace({label.name, label.at, label.module, label.phase}, known_.size()).first->second;
        });
        return numbers;
    }

    [[nodiscard]] std::size_t count() const { return known_.size(); }

private:
    std::map<std::tuple<std::string, SourceLine, std::string, StepLabel::Phase>, std::size_t> known_;
};

bool isTorchOperator(const StepLabel& label) {
    return label.kind == StepLabel::Kind::Operator && label.name.find("::") != std::string::npos;
}

} // namespace

std::uint32_t firstOutputOf(const StepLog& log, std::uint32_t step) {
    while (step > 0 && log.steps[step].hasAny(Step::Continues))
        --step;
    return step;
}

MarkedSteps::MarkedSteps(const Contrast& watched, bool anyOrder)
    : run_(watched.varied), marks_(run_->log.steps.size()), reference_(watched.reference) {
    const StepLog& theirs = reference_->log;
    LabelNumbers numbers;
    const std::vector<std::size_t> ourNumbers = numbers.of(log());
    const std::vector<std::size_t> theirNumbers = numbers.of(theirs);
    std::vector<std::vector<std::uint32_t>> turns(numbers.count());
    std::vector<std::pair<std::size_t, std::uint64_t>> made;
    for (std::uint32_t index = 0; index < theirs.steps.size(); ++index) {
        turns[theirNumbers[theirs.steps[index].label]].push_back(index);
        if (anyOrder)
            made.emplace_back(theirNumbers[theirs.steps[index].label], theirs.steps[index].digest);
    }
    std::ranges::sort(made);

    std::vector<std::size_t> seen(numbers.count());
    for (std::uint32_t index = 0; index < marks_.size(); ++index) {
        const Step& step = log().steps[index];
        const std::size_t number = ourNumbers[step.label];
        if (seen[number] < turns[number].size()) {
            const std::uint32_t twin = turns[number][seen[number]++];
            marks_[index] = step.digest != theirs.steps[twin].digest && !theirs.steps[twin].hasAny(Step::Unread);
            if (log().values.contains(index))
                twins_[index] = twin;
        } else {
            marks_[index] = !theirs.isCut;
        }
        if (step.hasAny(Step::Unread) || std::ranges::binary_search(made, std::pair(number, step.digest)))
            marks_[index] = false;
        if (step.hasAny(Step::Repeats) && step.sourceCount > 0)
            marks_[index] = marks_[log().sourcesOf(index)[0]];
    }
}

MarkedSteps::MarkedSteps(RunPtr watched) : run_(std::move(watched)) {
    for (const Step& step : log().steps)
        marks_.push_back(step.hasAny(Step::HoldsNan | Step::HoldsInfinity));
}

std::optional<std::uint32_t> MarkedSteps::firstResultIn(const RunDifference& changes) const {
    std::set<std::string_view> names;
    for (const auto& [name, change] : changes.captures)
        names.insert(nameWithoutTurn(name));
    const std::string line = changes.text ? changes.text->varied : "";
    const std::uint64_t lineDigest = ::crc32_z(0, reinterpret_cast<const Bytef*>(line.data()), line.size());
    std::optional<std::uint32_t> inText;
    for (std::uint32_t index = 0; index < marks_.size(); ++index) {
        const StepLabel& label = log().labelOf(index);
        if (marks_[index] && label.kind == StepLabel::Kind::Capture && names.contains(label.name))
            return index;
        if (!inText && !line.empty() && label.kind == StepLabel::Kind::Text && log().steps[index].digest == lineDigest)
            inText = index;
    }
    return inText;
}

/// The sources whose fault a step hands on.
std::span<const std::uint32_t> MarkedSteps::carriersOf(std::uint32_t step) const {
    const std::span<const std::uint32_t> sources = log().sourcesOf(step);
    if (marks_[step] || log().steps[step].hasAny(Step::Unread))
        return sources;
    return sources.first(log().steps[step].hasAny(Step::Partial) ? std::min<std::size_t>(sources.size(), 1) : 0);
}

std::vector<std::uint32_t> MarkedSteps::feeding(std::uint32_t step) const {
    Marks isWanted(step);
    for (const std::uint32_t source : log().sourcesOf(step))
        isWanted[source] = true;
    std::vector<std::uint32_t> steps;
    for (std::uint32_t index = step; index-- > 0;) {
        if (!isWanted[index])
            continue;
        for (const std::uint32_t source : carriersOf(index))
            isWanted[source] = true;
        if (marks_[index] && !log().steps[index].hasAny(Step::Repeats))
            steps.push_back(index);
    }
    std::ranges::reverse(steps);
    return steps;
}

std::optional<std::uint32_t> MarkedSteps::lastStoreToPart(std::uint32_t result) const {
    for (const std::uint32_t source : log().sourcesOf(result)) {
        const auto lastIn = [key = log().labelOf(source).turnKey()](const StepLog& each) {
            const auto last = std::find_if(each.steps.rbegin(), each.steps.rend(),
                                           [&](const Step& step) { return each.labels[step.label].turnKey() == key; });
            return last == each.steps.rend() ? nullptr : &*last;
        };
        const Step& step = log().steps[source];
        const Step* twin = reference_ ? lastIn(reference_->log) : nullptr;
        if (lastIn(log()) == &step && twin && twin->digest != step.digest && !step.hasAny(Step::Unread) &&
            !twin->hasAny(Step::Unread))
            return source;
    }
    return std::nullopt;
}

Marks MarkedSteps::downstreamOf(const Marks& seeds) const {
    Marks reached(marks_.size());
    for (std::uint32_t index = 0; index < reached.size(); ++index)
        reached[index] = std::ranges::any_of(carriersOf(index),
                                             [&](std::uint32_t source) { return seeds[source] || reached[source]; });
    return reached;
}

std::set<std::string, std::less<>> MarkedSteps::capturesAmong(const Marks& steps) const {
    std::set<std::string, std::less<>> names;
    for (std::uint32_t index = 0; index < marks_.size(); ++index)
        if (steps[index] && marks_[index] && log().labelOf(index).kind == StepLabel::Kind::Capture)
            names.insert(log().labelOf(index).name);
    return names;
}

std::pair<const TensorValue*, const TensorValue*> MarkedSteps::valuesOf(std::uint32_t step) const {
    const auto twin = twins_.find(step);
    if (twin == twins_.end() || !reference_->log.values.contains(twin->second))
        return {};
    return {&reference_->log.values.at(twin->second), &log().values.at(step)};
}

std::optional<std::uint64_t> MarkedSteps::badElementsIn(std::uint32_t step) const {
    if (const auto value = log().values.find(step); !reference_ && value != log().values.end()) {
        const NonFiniteElements found = findNonFinite(value->second);
        return (found.nan | found.infinite).count();
    }
    const auto [theirs, ours] = valuesOf(step);
    if (!theirs)
        return std::nullopt;
    const ValueDifference difference = compareBits(*theirs, *ours);
    return difference.reshaped ? std::nullopt : std::optional(difference.elements.count());
}

Trail MarkedSteps::trailOf(const std::vector<std::uint32_t>& steps, std::uint32_t to) const {
    const auto isOperator = [this](std::uint32_t step) { return isTorchOperator(log().labelOf(step)); };
    Trail trail{.byOperator = std::ranges::any_of(steps, isOperator)};
    if (log().labelOf(to).kind == StepLabel::Kind::Capture)
        trail.to = log().labelOf(to).name;
    for (const std::uint32_t step : steps) {
        const StepLabel& label = log().labelOf(step);
        if (label.name == "aten::_local_scalar_dense" && !trail.steps.empty()) // It only takes the number out.
            continue;
        // Among operators, a statement mostly says again what the last of them did.
        if (!isOperator(step) &&
            (label.kind != StepLabel::Kind::Statement || (trail.byOperator && !trail.steps.empty())))
            continue;
        trail.steps.push_back(
            {label.name, label.at, label.phase == StepLabel::Phase::Backward, badElementsIn(step), label.module});
        if (isOperator(step) && label.process.empty())
            trail.steps.back().call = label.gradientOf.empty() ? firstOutputOf(log(), step) : log().steps[step].forward;
    }
    return trail;
}

std::optional<Timeline> MarkedSteps::timeline(std::uint32_t source) const {
    Timeline timeline{.labels = log().labels,
                      .watchedRun = run_->number,
                      .referenceRun = reference_ ? reference_->number : 0,
                      .endsEarly = run_->conditions.instruments.cut.has_value(),
                      .isCut = log().isCut};
    const std::vector<std::uint32_t> turns = turnsIn(log());
    std::vector<Timeline::Entry> entries;
    std::vector<std::uint32_t> shown;
    for (std::uint32_t index = 0; index < marks_.size(); ++index) {
        if (const Step& step = log().steps[index]; !log().labelOf(index).isResult() && !step.hasAny(Step::Repeats)) {
            if (index <= source)
                timeline.source = static_cast<std::uint32_t>(entries.size());
            entries.push_back({step.label, step.iteration, marks_[index] ? 1U : 0U, turns[index]});
            shown.push_back(index);
        }
    }
    if (entries.empty())
        return std::nullopt;
    timeline.setEntries(entries);
    for (auto [step, end] = stepsAround(timeline.source, entries.size()); step < end; ++step) {
        const auto value = log().values.find(shown[step]);
        const TensorValue* theirs = valuesOf(shown[step]).first;
        if (value != log().values.end() && (theirs || !reference_) &&
            (step == timeline.source || elementCount(value->second.shape) <= mostElementsOfNeighbour))
            timeline.kept.push_back({step, value->second, theirs ? std::optional(*theirs) : std::nullopt});
    }
    return timeline;
}

} // namespace sleuth
