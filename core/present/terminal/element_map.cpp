#include "core/present/terminal/element_map.h"

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::uint64_t rangesBetweenLeaps = 64;

std::uint64_t dividedUp(std::uint64_t total, std::uint64_t parts) {
    return total / parts + (total % parts != 0);
}

/// The first element from `index` on whose cell may not show `cause`, or a worse one, yet.
std::uint64_t firstUnmarked(const ElementMap& map, Cause cause, std::uint64_t width, std::uint64_t index) {
    const std::uint64_t row = index / width;
    const auto cells = std::span(map.cells).subspan(row / map.rowsPerCell * map.columns, map.columns);
    const auto isMarked = [&](const std::optional<Cause>& cell) { return cell && *cell <= cause; };
    if (std::ranges::all_of(cells, isMarked))
        return (row / map.rowsPerCell + 1) * map.rowsPerCell * width;
    std::uint64_t column = index % width / map.columnsPerCell;
    while (column < map.columns && isMarked(cells[column]))
        ++column;
    return std::max(index, row * width + std::min(width, column * map.columnsPerCell));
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
        std::uint64_t count = 0;
        for (auto ranges = finding.elements.ranges(); ranges != std::default_sentinel;) {
            const auto [first, end] = *ranges;
            const std::uint64_t top = first / width;
            const std::uint64_t bottom = (end - 1) / width;
            mark(top, top, first % width, top == bottom ? (end - 1) % width : width - 1);
            if (bottom > top)
                mark(bottom, bottom, 0, (end - 1) % width);
            if (bottom > top + 1)
                mark(top + 1, bottom - 1, 0, width - 1);
            // Scattered elements are millions of ranges, and most fall into cells that are marked already.
            if (++count % rangesBetweenLeaps == 0 && end < total)
                ranges = finding.elements.ranges(firstUnmarked(map, finding.cause, width, end));
            else
                ++ranges;
        }
    }
    return map;
}

} // namespace sleuth
