#pragma once

#include "core/model/steps.h"

namespace sleuth {

/// Which steps of two versions stand for the same value. The script's statements are the same in both, but a version
/// may do the work of one with other operators.
struct StepPairs {
    static constexpr std::uint32_t none = UINT32_MAX;

    /// For a step of the newer version.
    struct Twin {
        std::uint32_t step = none;
        /// Both versions came to it by the same operators of its line and module.
        bool isSameOperator = false;
        /// Its place had not run before.
        bool isFirstTurn = false;
    };

    std::vector<Twin> inOlder;
    /// For each step of the older version.
    std::vector<std::uint32_t> inNewer;
};

[[nodiscard]] StepPairs pairSteps(const StepLog& older, const StepLog& newer);

} // namespace sleuth
