#include "ui/heatmap/run_tile.h"

#include "ui/heatmap/cell_painter.h"
#include "ui/support/theme.h"

#include <QPainter>

#include <algorithm>

namespace sleuth {
namespace {

constexpr int tilePadding = 3;
constexpr int textLines = 3;
constexpr int lettersInLine = 21;
constexpr double smallestDot = 2;

int thumbnailSide(const QFontMetrics& metrics) {
    return 2 * metrics.height();
}

/// Shortened until it wraps within the box: a path in its middle, since it ends in its name, and else at its end.
QString fittedInto(const QRect& box, const QString& text, const QFontMetrics& metrics) {
    QString shown = text;
    for (int width = textLines * box.width(); width > 0; width -= metrics.averageCharWidth()) {
        shown = metrics.elidedText(text, text.contains('/') ? Qt::ElideMiddle : Qt::ElideRight, width);
        if (box.contains(metrics.boundingRect(box, Qt::TextWordWrap, shown)))
            break;
    }
    return shown;
}

} // namespace

QSize RunTileDelegate::tileSize(const QFontMetrics& metrics) {
    return {thumbnailSide(metrics) + lettersInLine * metrics.averageCharWidth() + 4 * tilePadding,
            textLines * metrics.lineSpacing() + 2 * tilePadding};
}

QSize RunTileDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QSize least = tileSize(option.fontMetrics);
    const int share = (option.widget ? option.widget->contentsRect().width() - 1 : 0) / index.model()->rowCount();
    return {std::clamp(share, least.width(), 2 * least.width()), least.height()};
}

void RunTileDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect, chosenFill(option.palette));
    painter->setPen(option.palette.color(QPalette::Midlight));
    painter->drawLine(option.rect.topRight(), option.rect.bottomRight());
    QRect box = option.rect.adjusted(tilePadding, tilePadding, -tilePadding, 0);
    if (const auto thumbnail = index.data(Qt::DecorationRole).value<QImage>(); !thumbnail.isNull()) {
        const int side = thumbnailSide(option.fontMetrics);
        painter->drawImage(QPoint(box.left(), option.rect.center().y() - side / 2), thumbnail);
        box.setLeft(box.left() + side + 2 * tilePadding);
    }
    const QString text = index.data().toString();
    const QRect below = box.adjusted(0, option.fontMetrics.lineSpacing(), 0, 0);
    painter->setFont(option.font);
    painter->setPen(option.palette.color(QPalette::Text));
    painter->drawText(below, Qt::TextWordWrap, fittedInto(below, text.section('\n', 0, -2), option.fontMetrics));
    QFont bold = option.font;
    bold.setBold(true);
    painter->setFont(bold);
    painter->drawText(box, 0, QFontMetrics(bold).elidedText(text.section('\n', -1), Qt::ElideRight, box.width()));
    painter->restore();
}

ThumbnailStyle ThumbnailStyle::within(const QWidget& strip) {
    return {thumbnailSide(strip.fontMetrics()), strip.devicePixelRatioF(), strip.palette()};
}

QImage drawThumbnail(const Grid& grid, const ElementSet& elements, const ThumbnailStyle& style,
                     const std::stop_token& stop) {
    const Heatmap heatmap{
        std::make_shared<const Picture>(grid, markLayer({{elements, Shade::Differs}}, Shade::Same), stop)};
    if (stop.stop_requested())
        return {};
    QImage image(QSize(style.side, style.side) * style.pixelRatio, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(style.pixelRatio);
    image.fill(Qt::transparent);
    Camera camera;
    camera.frame(grid.rows().length(), grid.columns().length());
    camera.setRoom(style.side, style.side);
    const QPoint corner(qRound((style.side - camera.columns().pixels()) / 2),
                        qRound((style.side - camera.rows().pixels()) / 2));
    QPainter painter(&image);
    CellPainter(painter, heatmap, camera, corner, style.palette).paintCells(smallestDot);
    painter.end();
    return image;
}

} // namespace sleuth
