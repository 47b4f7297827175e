#pragma once

#include "core/model/steps.h"

namespace sleuth {

/// Its module, the optimizer, or its line outside both; and its process, if that has a name.
[[nodiscard]] std::string rowNameOf(const StepLabel& label);

/// A timeline by module and iteration.
struct TimelineTable {
    struct Cell {
        std::uint64_t steps = 0;
        std::uint64_t marked = 0;
    };

    /// A module, the optimizer, or a line outside both.
    struct Row {
        std::string name;
        /// Of its first marked step.
        StepLabel first;
        std::uint32_t firstIteration = 0;
        Cell total;
        std::vector<Cell> cells;
    };

    /// Those with a marked step, in the order in which they got one.
    std::vector<Row> rows;
    Cell total;
    std::uint64_t iterations = 0;
    std::uint64_t iterationsPerColumn = 1;

    /// Whether it shows more than a trail does.
    [[nodiscard]] bool isTelling() const;
};

[[nodiscard]] TimelineTable tabulate(const Timeline& timeline, std::uint64_t mostColumns);

/// "212 of 4100 steps differ, in iterations 0 to 44", with what was cut.
[[nodiscard]] std::string summarizeTimeline(const TimelineTable& table, bool isOfNonFinite, bool isCut);

} // namespace sleuth
