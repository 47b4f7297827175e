#pragma once

#include "core/present/timeline/story.h"

namespace sleuth {

/// A story's steps, read once, so that questions on them are quick at any length.
class StepIndex {
public:
    explicit StepIndex(Story story);

    [[nodiscard]] const Story& story() const { return story_; }
    [[nodiscard]] const Timeline& timeline() const { return *story_.timeline; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
    [[nodiscard]] const Timeline::Entry& operator[](std::uint32_t step) const { return entries_[step]; }
    [[nodiscard]] const StepLabel& labelOf(std::uint32_t step) const { return timeline().labels[entries_[step].label]; }
    [[nodiscard]] bool hasIterations() const { return hasIterations_; }
    /// Whether the fault lies in a training loop, or reaches a module.
    [[nodiscard]] bool isOfModel() const { return hasIterations_ || firstInModule_; }
    /// Whether its picture says more than the verdict does.
    [[nodiscard]] bool isTelling() const { return isOfModel() || marked_.size() > 1 || !story_.origin; }

    [[nodiscard]] std::uint32_t markedIn(std::uint32_t begin, std::uint32_t end) const;
    /// The first at or after `step`, and the last before it.
    [[nodiscard]] std::optional<std::uint32_t> nextMarked(std::uint32_t step) const;
    [[nodiscard]] std::optional<std::uint32_t> previousMarked(std::uint32_t step) const;

    /// "`aten::div` in `net.2` at repro.py:25, iteration 40".
    [[nodiscard]] std::string describeStep(std::uint32_t step) const;
    /// Where the fault begins, which module it reaches first, and how far it spreads.
    [[nodiscard]] std::string summary() const;

private:
    Story story_;
    std::vector<Timeline::Entry> entries_;
    std::vector<std::uint32_t> marked_;
    bool hasIterations_ = false;
    /// The first marked step inside a module, from the source on.
    std::optional<std::uint32_t> firstInModule_;
};

} // namespace sleuth
