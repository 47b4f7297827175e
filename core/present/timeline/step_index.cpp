#include "core/present/timeline/step_index.h"
#include "core/present/exports/escape.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {

StepIndex::StepIndex(Story story) : story_(std::move(story)), entries_(story_.timeline->readEntries()) {
    for (std::uint32_t step = 0; step < size(); ++step) {
        hasIterations_ |= entries_[step].iteration > 0;
        if (entries_[step].isMarked == 0)
            continue;
        marked_.push_back(step);
        if (!firstInModule_ && step >= timeline().source && !labelOf(step).module.empty())
            firstInModule_ = step;
    }
}

std::uint32_t StepIndex::markedIn(std::uint32_t begin, std::uint32_t end) const {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(marked_, end) -
                                      std::ranges::lower_bound(marked_, begin));
}

std::optional<std::uint32_t> StepIndex::nextMarked(std::uint32_t step) const {
    const auto next = std::ranges::lower_bound(marked_, step);
    return next == marked_.end() ? std::nullopt : std::optional(*next);
}

std::optional<std::uint32_t> StepIndex::previousMarked(std::uint32_t step) const {
    const auto next = std::ranges::lower_bound(marked_, step);
    return next == marked_.begin() ? std::nullopt : std::optional(*std::prev(next));
}

std::string StepIndex::describeStep(std::uint32_t step) const {
    const StepLabel& label = labelOf(step);
    std::string words = label.gradientOf.empty() ? fmt::format("`{}`", cutText(nameStep(label, ""), 60))
                                                 : fmt::format("the gradient of `{}`", label.gradientOf);
    if (label.phase == StepLabel::Phase::Optimizer)
        words += " in the optimizer";
    else if (!label.module.empty())
        words += fmt::format(" in `{}`", cutText(label.module, 80));
    if (label.at.known())
        words += " at " + describe(label.at);
    if (!label.process.empty())
        words += ", " + label.process;
    if (hasIterations_)
        words += fmt::format(", iteration {}", entries_[step].iteration);
    return words;
}

std::string StepIndex::summary() const {
    const std::uint32_t source = timeline().source;
    if (!story_.origin)
        return fmt::format("The run ends with {}, after {} {}.", describeStep(source), source,
                           source == 1 ? "step" : "steps");
    // An unseeded generator, say, shows only where its numbers are used, and that line is not to blame.
    const std::optional<Culprit>& culprit = story_.origin->culprit;
    const bool isGuilty = culprit && culprit->at == labelOf(source).at;
    std::string words = (isGuilty ? "It begins with " : "It first shows in ") + describeStep(source);
    if (firstInModule_ && *firstInModule_ != source)
        words +=
            fmt::format(". The first module that it reaches is `{}`{}", cutText(labelOf(*firstInModule_).module, 80),
                        hasIterations_ ? fmt::format(", in iteration {}", entries_[*firstInModule_].iteration) : "");
    return words + fmt::format(". {} of {}{} steps {}.", marked_.size(),
                               timeline().isCut || timeline().endsEarly ? "the first " : "", size(),
                               story_.markedVerb(marked_.size() != 1));
}

} // namespace sleuth
