#pragma once

#include "core/present/heatmap/grid.h"
#include "core/present/heatmap/layer.h"

#include <bitset>
#include <stop_token>

namespace sleuth {

/// Consecutive blocks along a lane. Each holds 2^shift cells.
struct Blocks {
    std::uint64_t first = 0;
    std::size_t count = 0;
    int shift = 0;
};

/// A layer on a grid, prepared so that drawing a part costs the same whatever the tensor's size.
/// Immutable, so a worker can make it and the window draw it.
class Picture {
public:
    /// After a stop it is incomplete, and good only for discarding. Throws std::length_error if it cannot be held.
    Picture(Grid grid, Layer layer, const std::stop_token& stop = {});

    [[nodiscard]] const Grid& grid() const { return grid_; }
    [[nodiscard]] const Layer& layer() const { return layer_; }
    [[nodiscard]] bool uses(Shade shade) const { return used_[static_cast<std::size_t>(shade)]; }

    /// The worst shade in each block, row by row. Plain shrinking would drop a lone bad cell.
    [[nodiscard]] std::vector<Shade> reduce(Blocks rows, Blocks columns) const;

    /// The cell that gives one block its shade.
    [[nodiscard]] CellPosition worstCellIn(Blocks row, Blocks column) const;

private:
    struct Level {
        int rowShift = 0;
        int columnShift = 0;
        std::size_t rows = 0;
        std::size_t columns = 0;
        std::vector<Shade> shades;
    };
    struct Point {
        CellPosition cell;
        Shade shade;
    };

    void collectPoints();
    void buildLevels(const std::stop_token& stop);
    [[nodiscard]] std::vector<Shade> reducePoints(Blocks rows, Blocks columns) const;
    [[nodiscard]] static std::vector<Shade> reduce(const Level& level, Blocks rows, Blocks columns);

    Grid grid_;
    Layer layer_;
    /// Each half as fine as the one before. Empty where the few marked cells are kept as points.
    std::vector<Level> levels_;
    std::vector<Point> points_;
    std::bitset<256> used_;
};

} // namespace sleuth
