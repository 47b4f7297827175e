#pragma once

// Walks back from a result to where two versions part, as docs/internals/origin-search.md describes it.

#include "core/compare/paired_runs.h"

namespace sleuth {

struct FirstParting {
    enum class Kind {
        Step,         ///< It gives another value, from inputs that agree.
        Random,       ///< The same, and it draws from generators that were in one state.
        Rounding,     ///< It only magnifies rounding.
        ShiftedDraws, ///< It draws from a generator that something else has left in another state.
        Unclear,      ///< The difference may lie in something that it read.
    };

    Kind kind = Kind::Unclear;
    /// The first that is beyond rounding, in the newer version.
    std::uint32_t step = 0;
    /// Not even rounding differs in them.
    bool hasEqualInputs = false;
    /// No other operator, or no other module, can have made the difference.
    bool isItsOperator = false;
    bool isItsModule = false;

    [[nodiscard]] bool blames() const { return kind <= Kind::Random; }
};

/// `result` is a far capture's step, and `resultAt` its line. It fetches values as it needs them, and takes each pair
/// of runs from `roundsLeft`.
[[nodiscard]] FirstParting findFirstParting(PairedRuns& runs, std::uint32_t result, const SourceLine& resultAt,
                                            int& roundsLeft);

} // namespace sleuth
