#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Decides which runs to spend, and keeps what they establish. Each round varies several factors together. Only what
/// moved is split among them, and each effect is confirmed.
class Planner {
public:
    Planner(Lab& lab, const Request& request, ScenarioTraits traits, PlanListener listener)
        : lab_(lab), request_(request), traits_(traits), listener_(std::move(listener)) {}

    /// Starts what need not wait for the fork server. Does not block.
    void startAhead();
    /// Blocks. Throws Stopped or CannotRun, and the evidence so far still holds then.
    void run();

    /// Null until the baseline has run.
    [[nodiscard]] const Evidence* evidence() const { return experiment_ ? &experiment_->evidence : nullptr; }

private:
    void runUnder(const Conditions& pinned);

    Lab& lab_;
    const Request& request_;
    ScenarioTraits traits_;
    PlanListener listener_;
    std::unique_ptr<Experiment> experiment_;
};

} // namespace sleuth
