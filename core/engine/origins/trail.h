#pragma once

#include "core/engine/origins/suspect.h"

namespace sleuth {

/// Follows garbage from its origin to a capture, by comparing what each step produces with and without the poison.
class TrailFinder {
public:
    explicit TrailFinder(Experiment& experiment) : experiment_(experiment) {}

    /// `poisoned` is a run of `line`. By operator where torch can show them, else by assignment; empty for a native
    /// program.
    [[nodiscard]] Trail follow(const Suspect& line, const RunPtr& poisoned);

private:
    [[nodiscard]] Trail follow(const Suspect& line, const std::string& to, StepWatch::Of kind);

    Experiment& experiment_;
    std::map<StepWatch::Of, RunPtr> baselines_;
};

} // namespace sleuth
