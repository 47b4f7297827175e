#pragma once

#include "core/present/timeline/step_index.h"

namespace sleuth {

/// A whole run as a picture of bounded size: modules down, and time across.
struct Chart {
    static constexpr std::uint32_t mostColumns = 1024;
    static constexpr std::size_t mostRows = 40;

    struct Cell {
        std::uint32_t steps = 0;
        std::uint32_t marked = 0;
        /// The source if it lies here, or else the first marked step, or else the first.
        std::uint32_t leading = 0;
    };

    struct Row {
        /// A module, the optimizer, or a line outside both.
        std::string name;
        std::vector<Cell> cells;
    };

    struct Tick {
        std::uint32_t column = 0;
        std::uint32_t iteration = 0;
    };

    /// In the order of their first steps.
    std::vector<Row> rows;
    /// For each label.
    std::vector<std::uint32_t> rowOfLabel;
    std::uint32_t columns = 0;
    std::uint32_t stepCount = 0;
    /// Where iterations begin, at most one in a column.
    std::vector<Tick> ticks;

    [[nodiscard]] std::uint32_t columnOf(std::uint32_t step) const {
        return static_cast<std::uint32_t>(std::uint64_t{step} * columns / stepCount);
    }
    /// Of the cells of that row within `reach` columns, a marked one wins. Else it is the nearest that has a step.
    [[nodiscard]] std::uint32_t stepNear(std::size_t row, std::uint32_t column, std::uint32_t reach) const;
};

/// Modules are told apart as deeply as the rows allow. The source's module always has a row of its own.
[[nodiscard]] Chart makeChart(const StepIndex& steps);

} // namespace sleuth
