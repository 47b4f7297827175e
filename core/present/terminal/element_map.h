#pragma once

#include "core/model/case.h"

#include <optional>
#include <vector>

namespace sleuth {

/// A tensor as a matrix, with its last axis across and all others down, shrunk until it fits.
struct ElementMap {
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;
    /// How many rows and columns of elements one cell stands for.
    std::uint64_t rowsPerCell = 1;
    std::uint64_t columnsPerCell = 1;
    /// Row-major. Each cell has the worst cause among its elements, so that a lone one is never lost.
    std::vector<std::optional<Cause>> cells;
};

/// By default it fits a terminal.
[[nodiscard]] ElementMap mapElements(const Shape& shape, const std::vector<Finding>& findings,
                                     std::uint64_t mostRows = 12, std::uint64_t mostColumns = 36);

} // namespace sleuth
