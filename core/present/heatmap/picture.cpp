#include "core/present/heatmap/picture.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace sleuth {
namespace {

/// Drawing this many points costs little beside filling the screen.
constexpr std::uint64_t fewPoints = 1 << 14;
/// Past this, points are kept even if they are many: only a sparse tensor is likely to be so large.
constexpr double manyCells = 1 << 28;
constexpr double mostCells = 1ULL << 32;
/// A lane this short is not halved further, so that the rows of a long, thin tensor stay apart.
constexpr std::size_t shortLane = 256;

std::size_t halved(std::size_t count) {
    return count > shortLane ? (count + 1) / 2 : count;
}

} // namespace

Picture::Picture(Grid grid, Layer layer, const std::stop_token& stop)
    : grid_(std::move(grid)), layer_(std::move(layer)) {
    const double cells = static_cast<double>(grid_.rows().length()) * static_cast<double>(grid_.columns().length());
    const std::uint64_t marked = layer_.marked ? layer_.marked->count() : 0;
    if (layer_.marked && static_cast<double>(marked) * 64 < cells && (marked < fewPoints || cells > manyCells))
        collectPoints();
    else if (cells > mostCells)
        throw std::length_error("it has too many cells to draw at once; put an axis on a slider");
    else
        buildLevels(stop);
}

void Picture::collectPoints() {
    used_.set(static_cast<std::size_t>(layer_.background));
    for (const auto range : layer_.marked->ranges()) {
        for (std::uint64_t index = range.begin; index < range.end; ++index) {
            if (const auto cell = grid_.cellOf(index)) {
                Shade shade{};
                layer_.shade(index, {&shade, 1});
                points_.push_back({*cell, shade});
                used_.set(static_cast<std::size_t>(shade));
            }
        }
    }
}

void Picture::buildLevels(const std::stop_token& stop) {
    Level finest{.rows = grid_.rows().length(), .columns = grid_.columns().length()};
    finest.shades.resize(finest.rows * finest.columns, Shade::Gap);
    const std::uint64_t stretch = grid_.columns().stretch();
    for (std::size_t row = 0; row < finest.rows && !stop.stop_requested(); ++row) {
        for (std::size_t column = 0; column < finest.columns;) {
            const auto index = grid_.indexAt({row, column});
            const std::size_t count = index ? std::min(stretch, grid_.elements() - *index) : 1;
            if (index)
                layer_.shade(*index, {&finest.shades[row * finest.columns + column], count});
            column += count;
        }
    }
    std::array<bool, 256> seen{};
    for (const Shade shade : finest.shades)
        seen[static_cast<std::size_t>(shade)] = true;
    for (std::size_t shade = 0; shade < seen.size(); ++shade)
        used_[shade] = seen[shade];
    levels_.push_back(std::move(finest));

    while (std::max(levels_.back().rows, levels_.back().columns) > shortLane && !stop.stop_requested()) {
        const Level& fine = levels_.back();
        Level coarse{fine.rowShift + (fine.rows > shortLane ? 1 : 0),
                     fine.columnShift + (fine.columns > shortLane ? 1 : 0), halved(fine.rows), halved(fine.columns)};
        coarse.shades = reduce(fine, {0, coarse.rows, coarse.rowShift}, {0, coarse.columns, coarse.columnShift});
        levels_.push_back(std::move(coarse));
    }
}

std::vector<Shade> Picture::reduce(Blocks rows, Blocks columns) const {
    if (levels_.empty())
        return reducePoints(rows, columns);
    const auto fineEnough = [&](const Level& level) {
        return level.rowShift <= rows.shift && level.columnShift <= columns.shift;
    };
    return reduce(*std::find_if(levels_.rbegin(), levels_.rend(), fineEnough), rows, columns);
}

CellPosition Picture::worstCellIn(Blocks row, Blocks column) const {
    const auto halves = [](Blocks block) {
        return block.shift == 0 ? Blocks{block.first, 1, 0} : Blocks{2 * block.first, 2, block.shift - 1};
    };
    while (row.shift > 0 || column.shift > 0) {
        row = halves(row);
        column = halves(column);
        const std::vector<Shade> shades = reduce(row, column);
        const auto worst = static_cast<std::size_t>(std::ranges::max_element(shades) - shades.begin());
        row.first += worst / column.count;
        column.first += worst % column.count;
    }
    return {row.first, column.first};
}

std::vector<Shade> Picture::reduce(const Level& level, Blocks rows, Blocks columns) {
    std::vector<Shade> result(rows.count * columns.count, Shade::Gap);
    const int down = rows.shift - level.rowShift;
    const int across = columns.shift - level.columnShift;
    const std::size_t rowEnd = std::min(level.rows, (rows.first + rows.count) << down);
    const std::size_t columnEnd = std::min(level.columns, (columns.first + columns.count) << across);
    for (std::size_t row = rows.first << down; row < rowEnd; ++row) {
        const Shade* from = level.shades.data() + row * level.columns;
        Shade* to = result.data() + ((row >> down) - rows.first) * columns.count;
        for (std::size_t column = columns.first << across; column < columnEnd; ++column) {
            Shade& worst = to[(column >> across) - columns.first];
            worst = std::max(worst, from[column]);
        }
    }
    return result;
}

std::vector<Shade> Picture::reducePoints(Blocks rows, Blocks columns) const {
    std::vector<Shade> result(rows.count * columns.count, layer_.background);
    // A block is a gap if it begins and ends in one: gaps are narrower than the facets beside them.
    const auto inGap = [](const Lane& lane, Blocks blocks, std::size_t at) {
        const std::uint64_t first = (blocks.first + at) << blocks.shift;
        const std::uint64_t size = std::uint64_t{1} << blocks.shift;
        return !lane.offsetAt(first) && !lane.offsetAt(first + size / 2) && !lane.offsetAt(first + size - 1);
    };
    std::vector<std::size_t> gapColumns;
    for (std::size_t column = 0; column < columns.count; ++column)
        if (inGap(grid_.columns(), columns, column))
            gapColumns.push_back(column);
    for (std::size_t row = 0; row < rows.count; ++row) {
        const std::span line(result.data() + row * columns.count, columns.count);
        if (inGap(grid_.rows(), rows, row))
            std::ranges::fill(line, Shade::Gap);
        for (const std::size_t column : gapColumns)
            line[column] = Shade::Gap;
        // A wrapped vector ends within its last row.
        if (const std::uint64_t top = (rows.first + row) << rows.shift; top + 1 == grid_.rows().length())
            for (std::size_t column = 0; column < columns.count; ++column)
                if (grid_.shape().size() == 1 && !grid_.indexAt({top, (columns.first + column) << columns.shift}))
                    line[column] = Shade::Gap;
    }
    for (const Point& point : points_) {
        const std::uint64_t row = (point.cell.row >> rows.shift) - rows.first;
        const std::uint64_t column = (point.cell.column >> columns.shift) - columns.first;
        if (row < rows.count && column < columns.count)
            result[row * columns.count + column] = std::max(result[row * columns.count + column], point.shade);
    }
    return result;
}

} // namespace sleuth
