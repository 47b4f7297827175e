#include "core/engine/origins/step_origin.h"

#include "core/engine/origins/symbols.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {

Marks markedAtLineOf(const MarkedSteps& steps, std::uint32_t step) {
    Marks there = steps.marks();
    for (std::uint32_t index = 0; index < there.size(); ++index)
        there[index] = there[index] && steps.log().labelOf(index).at == steps.log().labelOf(step).at;
    return there;
}

Origin originAtStep(Cause cause, const MarkedSteps& steps, std::uint32_t first, std::uint32_t to) {
    const StepLabel& label = steps.log().labelOf(first);
    Marks seed(steps.marks().size());
    seed[first] = true;
    const Marks reached = steps.downstreamOf(seed);
    std::vector<std::uint32_t> path = steps.feeding(to);
    std::erase_if(path, [&](std::uint32_t step) { return step != first && !reached[step]; });

    Origin origin{.cause = cause, .trail = steps.trailOf(path, to), .timeline = steps.timeline(first)};
    BlockEvent& event = origin.allocated = {label.at, sourceText(label.at)};
    if (label.kind == StepLabel::Kind::Operator && origin.trail.byOperator)
        event.op = label.gradientOf.empty() ? label.name : label.gradientOf;
    if (label.library.line > 0)
        event.pythonStack = {label.library, {.file = label.at.file, .line = label.at.line, .inUserCode = true}};
    if (label.at.known())
        origin.culprit = Culprit{.at = label.at, .source = event.source, .op = event.op, .process = label.process};
    return origin;
}

std::string placeStep(const StepLog& log, std::uint32_t step) {
    const StepLabel& label = log.labelOf(step);
    std::string place = label.at.known() ? "at " + describe(label.at) : "outside your script's own lines";
    if (!label.module.empty())
        place += fmt::format(", in `{}`", label.module);
    if (!label.process.empty())
        place += ", in " + label.process;
    const auto earlier = std::ranges::count_if(std::span(log.steps).first(step), [&](const Step& each) {
        return each.label == log.steps[step].label && !each.hasAny(Step::Continues);
    });
    if (std::ranges::any_of(log.steps, &Step::iteration))
        place += fmt::format(", in iteration {}", log.steps[step].iteration);
    else if (earlier > 0)
        place += fmt::format(", after {} earlier {} there", earlier, earlier == 1 ? "turn" : "turns");
    return place;
}

} // namespace sleuth
