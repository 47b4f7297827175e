#include "core/model/steps.h"

#include <algorithm>

namespace sleuth {

std::string nameStep(const StepLabel& label, const std::string& quote) {
    if (label.kind != StepLabel::Kind::Operator)
        return label.name == "return" ? "the returned value" : quote + label.name + quote;
    return label.gradientOf.empty() ? label.name : "the gradient of " + label.gradientOf;
}

std::vector<Timeline::Entry> Timeline::readEntries() const {
    const Bytes bytes = entries.bytes.read();
    std::vector<Entry> all(bytes.view.size() / sizeof(Entry));
    const auto room = std::as_writable_bytes(std::span(all));
    std::ranges::copy(bytes.view.first(room.size()), room.begin());
    return all;
}

void Timeline::setEntries(const std::vector<Entry>& all) {
    const auto bytes = std::as_bytes(std::span(all));
    entries = {DType("uint32", 4), {all.size(), sizeof(Entry) / 4}, Blob(std::vector(bytes.begin(), bytes.end()))};
}

std::vector<std::uint32_t> turnsIn(const StepLog& log) {
    std::map<decltype(StepLabel().turnKey()), std::uint32_t> counts;
    std::vector<std::uint32_t*> countOfLabel(log.labels.size());
    std::ranges::transform(log.labels, countOfLabel.begin(),
                           [&](const StepLabel& label) { return &counts[label.turnKey()]; });
    std::vector<std::uint32_t> turns;
    turns.reserve(log.steps.size());
    for (const Step& step : log.steps)
        turns.push_back((*countOfLabel[step.label])++);
    return turns;
}

std::pair<std::uint32_t, std::uint32_t> stepsAround(std::uint32_t step, std::uint64_t stepCount) {
    constexpr std::uint32_t before = 8;
    constexpr std::uint64_t after = 40;
    return {step - std::min(step, before), static_cast<std::uint32_t>(std::min(step + after + 1, stepCount))};
}

} // namespace sleuth
