#pragma once

#include "core/present/heatmap/picture.h"

namespace sleuth {

/// What is visible of one lane. Positions are in cells, lengths on the screen in pixels.
struct LaneView {
    double first = 0;
    double last = 1;
    double cellSize = 1;

    [[nodiscard]] double pixels() const { return (last - first) * cellSize; }
    /// Covers what is visible, with the smallest blocks that are at least `leastPixels` long.
    [[nodiscard]] Blocks blocks(double leastPixels) const;
};

/// Zoom and pan over a grid. Until it is zoomed in, it fits the grid to whatever room there is.
class Camera {
public:
    /// Keeps zoom and position if the grid is as large as the last one.
    void frame(std::uint64_t rows, std::uint64_t columns);
    void setRoom(double width, double height);
    /// Makes cells at least this wide where there is room, however low they are. 0 keeps them square.
    void widenCells(double pixels) { across_.leastCell = pixels; }

    void fit() { zoom_ = 0; }
    /// The point under the anchor, given in pixels from the room's centre, stays where it is.
    void zoomBy(double factor, double anchorX = 0, double anchorY = 0);
    void panBy(double pixelsRight, double pixelsDown);
    /// Centres a cell if it is out of sight, after zooming in until it is at least `leastSize` pixels large.
    void reveal(CellPosition cell, double leastSize);

    [[nodiscard]] LaneView rows() const { return view(down_); }
    [[nodiscard]] LaneView columns() const { return view(across_); }

private:
    struct Direction {
        double cells = 1;
        double room = 1;
        double centre = 0;
        double leastCell = 0;
    };

    [[nodiscard]] double fittingZoom() const;
    [[nodiscard]] LaneView view(const Direction& direction) const;
    void settle();

    Direction down_;
    Direction across_;
    /// Pixels a cell; 0 to fit.
    double zoom_ = 0;
};

} // namespace sleuth
