#pragma once

#include "core/present/heatmap/heatmap.h"

#include <QImage>
#include <QPalette>
#include <QStyledItemDelegate>

namespace sleuth {

/// Paints an item whose text is two lines, its runs and their result, beside the image that decorates it.
class RunTileDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// The least. Few tiles share the strip's width.
    [[nodiscard]] static QSize tileSize(const QFontMetrics& metrics);

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

struct ThumbnailStyle {
    /// The side of its square, in pixels.
    int side = 0;
    double pixelRatio = 1;
    QPalette palette;

    [[nodiscard]] static ThumbnailStyle within(const QWidget& strip);
    bool operator==(const ThumbnailStyle&) const = default;
};

/// A small map on which `elements` are coloured. Any thread may draw one.
[[nodiscard]] QImage drawThumbnail(const Grid& grid, const ElementSet& elements, const ThumbnailStyle& style,
                                   const std::stop_token& stop);

} // namespace sleuth
