#include "core/engine/origins/trail.h"

namespace sleuth {
namespace {

std::optional<std::uint64_t> badElementsIn(const Step& clean, const Step& poisoned) {
    if (clean.values.empty() || clean.values.size() != poisoned.values.size())
        return std::nullopt;
    std::uint64_t count = 0;
    for (std::size_t index = 0; index < clean.values.size(); ++index) {
        const ValueDifference difference = compareBits(clean.values[index], poisoned.values[index]);
        if (difference.reshaped)
            return std::nullopt;
        count += difference.elements.count();
    }
    return count;
}

/// The steps whose outputs differ, up to where garbage steered the runs apart.
std::vector<std::size_t> differingSteps(const Run& clean, const Run& poisoned, std::size_t end) {
    std::vector<std::size_t> differing;
    for (std::size_t index = 0; index < std::min(end, clean.steps.size()); ++index) {
        if (clean.steps[index].name != poisoned.steps[index].name || clean.steps[index].at != poisoned.steps[index].at)
            break;
        if (clean.steps[index].digest != poisoned.steps[index].digest)
            differing.push_back(index);
    }
    return differing;
}

/// Keeps those that feed the storage, directly or through others.
void keepThoseFeeding(std::uint64_t storage, const Run& run, std::vector<std::size_t>& indices) {
    std::set<std::uint64_t> wanted{storage};
    std::vector<std::size_t> feeding;
    for (auto index = indices.rbegin(); index != indices.rend(); ++index) {
        const Step& step = run.steps[*index];
        std::size_t written = 0;
        for (const std::uint64_t address : step.writes)
            written += wanted.erase(address); // An earlier tensor may have had the same address.
        if (written == 0)
            continue;
        wanted.insert(step.reads.begin(), step.reads.end());
        feeding.push_back(*index);
    }
    indices.assign(feeding.rbegin(), feeding.rend());
}

/// Where no tensor is shown, garbage reaches the text or the outcome through `item`. Keeps those that feed the first.
void keepThoseFeedingANumber(const Run& run, std::vector<std::size_t>& indices) {
    std::set<std::uint64_t> differing;
    auto next = indices.begin();
    for (std::size_t index = 0; index < run.steps.size(); ++index) {
        const Step& step = run.steps[index];
        if (step.name == "aten::_local_scalar_dense" && !step.reads.empty() && differing.contains(step.reads[0])) {
            indices.erase(next, indices.end());
            return keepThoseFeeding(step.reads[0], run, indices);
        }
        for (const std::uint64_t address : step.writes)
            differing.erase(address);
        if (next != indices.end() && *next == index) {
            differing.insert(step.writes.begin(), step.writes.end());
            ++next;
        }
    }
}

Trail followSteps(const Suspect& line, const std::string& to, StepWatch::Of kind) {
    Conditions conditions = line.conditions();
    conditions.instruments.stepWatch = {.of = kind, .keepsValues = true};
    const auto runs = line.experiment.once(
        {conditions,
         line.reference->conditions.with(
             {.selection = heap::Selection{}, .stepWatch = conditions.instruments.stepWatch, .cut = line.cut})});
    const RunPtr& poisoned = runs[0];
    const RunPtr& clean = runs[1];
    const Capture* capture = poisoned->find(to);

    Trail trail{kind == StepWatch::Of::Operators, capture ? to : ""};
    // Being watched makes some operators take another path, on which the fault may not lie.
    if (!line.changesBetween(clean, poisoned).any())
        return trail;
    std::vector<std::size_t> indices =
        differingSteps(*clean, *poisoned, capture ? capture->stepsBefore : poisoned->steps.size());
    if (capture && !capture->isNumber && trail.byOperator)
        keepThoseFeeding(capture->storage, *poisoned, indices);
    else if (trail.byOperator)
        keepThoseFeedingANumber(*poisoned, indices);
    for (const std::size_t index : indices) {
        const Step& step = poisoned->steps[index];
        trail.steps.push_back({step.name, step.at, step.backward, badElementsIn(clean->steps[index], step)});
    }
    return trail;
}

} // namespace

Trail followTrail(const Suspect& line, const RunPtr& poisoned) {
    if (poisoned->heap.sourceFiles.empty())
        return {};
    const RunDifference changes = line.changesIn(poisoned);
    const auto reached = std::ranges::find_if(
        poisoned->captures, [&](const Capture& capture) { return changes.captures.contains(capture.name); });
    const bool hasCapture = reached != poisoned->captures.end();
    const std::string to = hasCapture ? reached->name : "";
    if (poisoned->libraries.contains("torch") && (!hasCapture || reached->isNumber || reached->storage != 0))
        if (Trail trail = followSteps(line, to, StepWatch::Of::Operators); !trail.steps.empty())
            return trail;
    return followSteps(line, to, StepWatch::Of::Assignments);
}

} // namespace sleuth
