#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// The three memory factors. One fill varies them together, and they are told apart only where it changes something.
class MemorySearch {
public:
    explicit MemorySearch(Experiment& experiment) : experiment_(experiment) {}

    [[nodiscard]] bool hasTriedEveryFill() const { return hasTriedEveryFill_; }

    [[nodiscard]] bool hasNewStrayWrite(const Run& run) const;

    /// Takes a plain run and a poisoned one. If their poison does the same at the baseline's levels, examines that.
    [[nodiscard]] bool explainsInBaseline(const Contrast& contrast);
    /// Adds the effects of every fill at the plain run's levels, by cause and with their origins.
    void examine(const Contrast& contrast);

    /// Counts memory as tested, and shows the evidence unless a finding has been shown.
    void reportIfClean();

private:
    Experiment& experiment_;
    bool hasTriedEveryFill_ = false;
    std::set<RunPtr> examined_;
};

} // namespace sleuth
