#pragma once

#include "core/present/terminal/style.h"

#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

struct Diagnosis {
    std::string text;
    /// Whether some interpreter can run scenarios.
    bool usable = false;
};

/// What this machine has, and what to install for anything missing. Runs a canary in each interpreter:
/// those in `pythons`, or else those found.
[[nodiscard]] Diagnosis diagnoseMachine(const std::vector<std::string>& pythons, const Style& style,
                                        const std::stop_token& stop);

} // namespace sleuth
