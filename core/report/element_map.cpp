#include "core/report/element_map.h"

#include <algorithm>

namespace sleuth {
namespace {

std::uint64_t dividedUp(std::uint64_t total, std::uint64_t parts) {
    return total / parts + (total % parts != 0);
}

} // namespace

ElementMap mapElements(const Shape& shape, const std::vector<Finding>& findings, std::uint64_t mostRows,
                       std::uint64_t mostColumns) {
    const std::uint64_t total = elementCount(shape);
    if (total == 0)
        return {};
    const std::uint64_t width = shape.empty() ? 1 : shape.back();
    ElementMap map{.rowsPerCell = dividedUp(total / width, mostRows), .columnsPerCell = dividedUp(width, mostColumns)};
    map.rows = dividedUp(total / width, map.rowsPerCell);
    map.columns = dividedUp(width, map.columnsPerCell);
    map.cells.resize(map.rows * map.columns);

    for (const Finding& finding : findings) {
        const auto mark = [&](std::uint64_t top, std::uint64_t bottom, std::uint64_t left, std::uint64_t right) {
            for (std::uint64_t row = top / map.rowsPerCell; row <= bottom / map.rowsPerCell; ++row) {
                for (std::uint64_t column = left / map.columnsPerCell; column <= right / map.columnsPerCell; ++column) {
                    auto& cell = map.cells[row * map.columns + column];
                    cell = std::min(cell.value_or(finding.cause), finding.cause);
                }
            }
        };
        for (const auto [first, end] : finding.elements.ranges()) {
            const std::uint64_t top = first / width;
            const std::uint64_t bottom = (end - 1) / width;
            mark(top, top, first % width, top == bottom ? (end - 1) % width : width - 1);
            if (bottom > top)
                mark(bottom, bottom, 0, (end - 1) % width);
            if (bottom > top + 1)
                mark(top + 1, bottom - 1, 0, width - 1);
        }
    }
    return map;
}

} // namespace sleuth
