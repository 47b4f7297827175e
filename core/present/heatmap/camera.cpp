#include "core/present/heatmap/camera.h"

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

constexpr double largestFittedCell = 96;
constexpr double largestCell = 256;
/// Cells are square, except that a long, thin tensor is stretched across to stay this thick.
constexpr double thinnestGrid = 64;
constexpr double largestStretchedCell = 16;

} // namespace

Blocks LaneView::blocks(double leastPixels) const {
    const int shift = std::clamp(static_cast<int>(std::ceil(std::log2(leastPixels / cellSize))), 0, 62);
    const auto begin = static_cast<std::uint64_t>(std::ldexp(first, -shift));
    const auto end = static_cast<std::uint64_t>(std::ceil(std::ldexp(last, -shift)));
    return {begin, end - begin, shift};
}

void Camera::frame(std::uint64_t rows, std::uint64_t columns) {
    if (static_cast<double>(rows) != down_.cells || static_cast<double>(columns) != across_.cells)
        fit();
    down_.cells = static_cast<double>(rows);
    across_.cells = static_cast<double>(columns);
}

void Camera::setRoom(double width, double height) {
    across_.room = std::max(width, 1.0);
    down_.room = std::max(height, 1.0);
}

double Camera::fittingZoom() const {
    return std::min({largestFittedCell, down_.room / down_.cells, across_.room / across_.cells});
}

LaneView Camera::view(const Direction& direction) const {
    const double stretched = std::min(largestStretchedCell, std::min(thinnestGrid, direction.room) / direction.cells);
    const double size =
        std::max({zoom_, fittingZoom(), stretched, std::min(direction.leastCell, direction.room / direction.cells)});
    const double visible = std::min(direction.cells, direction.room / size);
    const double first = std::clamp(direction.centre - visible / 2, 0.0, direction.cells - visible);
    return {first, std::min(first + visible, direction.cells), size};
}

void Camera::settle() {
    for (Direction* direction : {&down_, &across_}) {
        const LaneView seen = view(*direction);
        direction->centre = (seen.first + seen.last) / 2;
    }
}

void Camera::zoomBy(double factor, double anchorX, double anchorY) {
    settle();
    const double widthBefore = columns().cellSize;
    const double heightBefore = rows().cellSize;
    zoom_ = std::min(largestCell, std::max(zoom_, fittingZoom()) * factor);
    if (zoom_ <= fittingZoom())
        fit();
    across_.centre += anchorX / widthBefore - anchorX / columns().cellSize;
    down_.centre += anchorY / heightBefore - anchorY / rows().cellSize;
}

void Camera::panBy(double pixelsRight, double pixelsDown) {
    settle();
    across_.centre -= pixelsRight / columns().cellSize;
    down_.centre -= pixelsDown / rows().cellSize;
}

void Camera::reveal(CellPosition cell, double leastSize) {
    const bool tooSmall = std::max(zoom_, fittingZoom()) < leastSize;
    if (tooSmall)
        zoom_ = leastSize;
    for (const auto& [direction, at] : {std::pair(&down_, cell.row), std::pair(&across_, cell.column)}) {
        const LaneView seen = view(*direction);
        const auto position = static_cast<double>(at);
        if (tooSmall || position < seen.first || position + 1 > seen.last)
            direction->centre = position + 0.5;
    }
}

} // namespace sleuth
