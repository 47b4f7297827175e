#include "ui/heatmap/cell_painter.h"

#include "ui/support/plain_text.h"
#include "ui/support/text_scale.h"

#include <QPainter>
#include <QRegularExpression>

#include <cmath>
#include <map>

namespace sleuth {
namespace {

constexpr double smallestGlyphCell = 10;
constexpr double smallestValueCell = 32;

/// Rounds to fewer digits, or gives up. Cutting a number short would show another number.
QString fitted(const QString& text, const QFontMetricsF& metrics, double width) {
    if (metrics.horizontalAdvance(text) <= width)
        return text;
    static const QRegularExpression complex("^(.*[^e])([+-].*)j$");
    if (const auto parts = complex.match(text); parts.hasMatch()) {
        const QString real = fitted(parts.captured(1), metrics, width);
        const QString imaginary = fitted(parts.captured(2), metrics, width - metrics.horizontalAdvance("j"));
        return real.isEmpty() || imaginary.isEmpty() ? QString() : real + "\n" + imaginary + "j";
    }
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    for (int digits = 6; isNumber && digits > 0; --digits) {
        QString shorter = (text.startsWith('+') ? "+" : "") + QString::number(number, 'g', digits).replace("e+", "e");
        if (metrics.horizontalAdvance(shorter) <= width)
            return shorter;
    }
    return {};
}

} // namespace

CellPainter::CellPainter(QPainter& painter, const Heatmap& heatmap, const Camera& camera, QPointF corner,
                         QPalette palette)
    : painter_(painter), heatmap_(heatmap), rows_(camera.rows()), columns_(camera.columns()), corner_(corner),
      palette_(std::move(palette)), pixelRatio_(painter.device()->devicePixelRatioF()) {
    const double size = std::min(rows_.cellSize, columns_.cellSize);
    const bool hasValues = size >= smallestValueCell && heatmap.picture->layer().text;
    glyphFont_.setBold(true);
    glyphFont_.setPixelSize(qRound(std::clamp(size * (hasValues ? 0.28 : 0.7), 7.0, 20.0 * textScale())));
    valueFont_.setPixelSize(qRound(std::clamp(size * 0.22 * textScale(), 10.0, 14.0 * textScale())));
}

QRectF CellPainter::boxOf(Blocks rows, Blocks columns) const {
    const auto edge = [&](const LaneView& lane, double origin, std::uint64_t block, int shift) {
        const double pixel = origin + (std::ldexp(static_cast<double>(block), shift) - lane.first) * lane.cellSize;
        return std::round(pixel * pixelRatio_) / pixelRatio_;
    };
    return {QPointF(edge(columns_, corner_.x(), columns.first, columns.shift),
                    edge(rows_, corner_.y(), rows.first, rows.shift)),
            QPointF(edge(columns_, corner_.x(), columns.first + columns.count, columns.shift),
                    edge(rows_, corner_.y(), rows.first + rows.count, rows.shift))};
}

QRectF CellPainter::visibleBox() const {
    return {corner_, QSizeF(std::ceil(columns_.pixels()), std::ceil(rows_.pixels()))};
}

void CellPainter::paintCells(double leastSize) {
    const Picture& picture = *heatmap_.picture;
    const Blocks rows = rows_.blocks(std::max(leastSize, 1 / pixelRatio_));
    const Blocks columns = columns_.blocks(std::max(leastSize, 1 / pixelRatio_));
    const std::vector<Shade> shades = picture.reduce(rows, columns);
    std::array<ShadeStyle, 256> styles;
    QList<QRgb> colours(styles.size());
    for (std::size_t number = 0; number < styles.size(); ++number) {
        if (const auto shade = static_cast<Shade>(number); shade == Shade::Gap || picture.uses(shade)) {
            styles[number] = styleOf(shade, picture.layer().scale.value_or(Scale{}), palette_);
            colours[static_cast<qsizetype>(number)] = styles[number].fill.rgb();
        }
    }

    painter_.save();
    painter_.setClipRect(visibleBox());
    if (std::min(rows_.cellSize, columns_.cellSize) < smallestGlyphCell) {
        const auto width = static_cast<int>(columns.count);
        QImage image(reinterpret_cast<const uchar*>(shades.data()), width, static_cast<int>(rows.count), width,
                     QImage::Format_Indexed8);
        image.setColorTable(colours);
        painter_.setRenderHint(QPainter::SmoothPixmapTransform, false);
        painter_.drawImage(boxOf(rows, columns), image.convertToFormat(QImage::Format_RGB32));
    } else {
        for (std::size_t at = 0; at < shades.size(); ++at)
            if (shades[at] != Shade::Gap)
                paintLargeCell({rows.first + at / columns.count, columns.first + at % columns.count},
                               styles[static_cast<std::size_t>(shades[at])]);
    }
    painter_.restore();
}

void CellPainter::paintLargeCell(CellPosition cell, const ShadeStyle& style) {
    QRectF box = boxOf({cell.row, 1}, {cell.column, 1}).adjusted(0, 0, -1, -1);
    painter_.fillRect(box, style.fill);
    QString value;
    const Picture& picture = *heatmap_.picture;
    // A table's cell has its glyph beside its value, and not above it.
    const bool isFlat = box.width() > 2 * box.height() && box.height() >= valueFont_.pixelSize();
    const double besideValue = isFlat ? box.height() : 0;
    if ((isFlat || rows_.cellSize >= smallestValueCell) && columns_.cellSize >= smallestValueCell &&
        picture.layer().text)
        if (const auto index = picture.grid().indexAt(cell))
            value = fitted(fromUtf8(picture.layer().text(*index)), QFontMetricsF(valueFont_),
                           box.width() - besideValue - 3);
    const QSizeF valueSize = QFontMetricsF(valueFont_).size(0, value);
    const double glyphHeight = style.glyph.isEmpty() ? 0 : glyphFont_.pixelSize() + 2;
    if (isFlat ? value.contains('\n') : valueSize.height() + glyphHeight > box.height())
        value.clear();

    painter_.setPen(style.ink);
    painter_.setFont(valueFont_);
    if (!value.isEmpty() && isFlat) {
        painter_.drawText(box.adjusted(besideValue, 0, 0, 0), Qt::AlignCenter, value);
        box.setWidth(besideValue);
    } else if (!value.isEmpty()) {
        painter_.drawText(box.adjusted(0, glyphHeight, 0, 0), Qt::AlignCenter, value);
        box.setBottom(box.bottom() - valueSize.height());
    }
    if (!style.glyph.isEmpty()) {
        painter_.setFont(glyphFont_);
        painter_.drawText(box, Qt::AlignCenter, style.glyph);
    }
}

void CellPainter::paintOutlines() {
    if (!heatmap_.causes)
        return;
    const Blocks rows = rows_.blocks(smallestOutlinedBox);
    const Blocks columns = columns_.blocks(smallestOutlinedBox);
    const std::vector<Shade> shades = heatmap_.causes->reduce(rows, columns);
    const auto suspect = [&](std::size_t row, std::size_t column) {
        return row < rows.count && column < columns.count && shades[row * columns.count + column] >= Shade::Noted;
    };
    // Around a cell that is too small to see, the outline is all that shows, so it takes the cell's colour.
    const bool ofCauses = heatmap_.causes == heatmap_.picture;
    const bool isTiny = std::min(rows_.cellSize, columns_.cellSize) < smallestGlyphCell;
    std::map<Shade, QList<QLineF>> edgesByShade;
    for (std::size_t at = 0; at < shades.size(); ++at) {
        const std::size_t row = at / columns.count;
        const std::size_t column = at % columns.count;
        if (!suspect(row, column))
            continue;
        const QRectF box =
            (boxOf({rows.first + row, 1, rows.shift}, {columns.first + column, 1, columns.shift}) & visibleBox())
                .translated(-0.5, -0.5);
        QList<QLineF>& edges = edgesByShade[ofCauses && isTiny ? shades[at] : Shade::Gap];
        if (!suspect(row - 1, column))
            edges.append({box.topLeft(), box.topRight()});
        if (!suspect(row + 1, column))
            edges.append({box.bottomLeft(), box.bottomRight()});
        if (!suspect(row, column - 1))
            edges.append({box.topLeft(), box.bottomLeft()});
        if (!suspect(row, column + 1))
            edges.append({box.topRight(), box.bottomRight()});
    }
    // Among colours that mean values, a thin line would be lost.
    const bool heavy = !ofCauses && !isTiny;
    for (const auto& [shade, edges] : edgesByShade) {
        if (heavy) {
            painter_.setPen(QPen(palette_.color(QPalette::Base), 5));
            painter_.drawLines(edges);
        }
        painter_.setPen(shade == Shade::Gap ? QPen(palette_.color(QPalette::Text), heavy ? 2 : 1)
                                            : QPen(styleOf(shade, {}, palette_).fill, 2));
        painter_.drawLines(edges);
    }
}

void CellPainter::paintCursor(CellPosition cell) {
    const QRectF box = boxOf({cell.row, 1}, {cell.column, 1});
    if (!visibleBox().adjusted(-1, -1, 1, 1).contains(box.center()))
        return;
    // Clear of a tiny cell's outline.
    const double cursorReach = std::min(box.width(), box.height()) < smallestOutlinedBox ? 18 : 8;
    const double growX = std::max(0.0, cursorReach - box.width() / 2);
    const double growY = std::max(0.0, cursorReach - box.height() / 2);
    painter_.setBrush(Qt::NoBrush);
    // Two rings, so that one stands out on any colour.
    for (const auto& [colour, width] : {std::pair(Qt::black, 4), std::pair(Qt::white, 2)}) {
        painter_.setPen(QPen(colour, width, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter_.drawRect(box.adjusted(-growX, -growY, growX, growY));
    }
}

} // namespace sleuth
