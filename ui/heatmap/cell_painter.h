#pragma once

#include "core/present/heatmap/camera.h"
#include "core/present/heatmap/heatmap.h"
#include "ui/heatmap/shade_style.h"

#include <QFont>
#include <QPalette>
#include <QRectF>

namespace sleuth {

/// Draws what a camera sees of a heatmap. Its work depends on the pixels alone, never on the tensor's size.
class CellPainter {
public:
    /// In pixels.
    static constexpr double smallestOutlinedBox = 8;

    /// `corner` is where the visible cells begin, in the painter's coordinates.
    CellPainter(QPainter& painter, const Heatmap& heatmap, const Camera& camera, QPointF corner, QPalette palette);

    /// Colours, then glyphs and values where there is room for them.
    /// Cells smaller than `leastSize` pixels, or than one physical pixel, are taken together and show their worst.
    void paintCells(double leastSize = 0);
    /// Around suspects. Tiny cells are taken together, so that a lone one gets a box that can be seen.
    void paintOutlines();
    void paintCursor(CellPosition cell);

private:
    /// Snapped to physical pixels.
    [[nodiscard]] QRectF boxOf(Blocks rows, Blocks columns) const;
    [[nodiscard]] QRectF visibleBox() const;
    void paintLargeCell(CellPosition cell, const ShadeStyle& style);

    QPainter& painter_;
    const Heatmap& heatmap_;
    LaneView rows_;
    LaneView columns_;
    QPointF corner_;
    QPalette palette_;
    double pixelRatio_;
    QFont glyphFont_;
    QFont valueFont_;
};

} // namespace sleuth
