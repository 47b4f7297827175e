#include "ui/start/card_painter.h"

#include "ui/heatmap/shade_style.h"
#include "ui/support/icons.h"
#include "ui/support/plain_text.h"
#include "ui/support/text_scale.h"
#include "ui/support/theme.h"

#include <QPainter>
#include <QTextLayout>

namespace sleuth {
namespace {

constexpr int cardGap = 3;
constexpr int cardPadding = 8;
constexpr int titleLines = 3;
constexpr int largestCell = 16;
constexpr int smallestLetteredCell = 9;
constexpr auto switchLabel = "Fixed";

QRect insideOf(const QRect& card) {
    const int margin = scaled(cardGap + cardPadding);
    return card.adjusted(margin, margin, -margin, -margin);
}

void paintPicture(QPainter& painter, const QRect& box, const CardLook& look, const QPalette& palette) {
    const std::vector<std::string>& rows = look.card.picture;
    if (rows.empty())
        return icon("notes", QPalette::PlaceholderText).paint(&painter, box.adjusted(8, 8, -8, -8));
    const QSize cells(static_cast<int>(rows.front().size()), static_cast<int>(rows.size()));
    const int side = std::min({box.width() / cells.width(), box.height() / cells.height(), scaled(largestCell)});
    QPoint corner = box.center() - QPoint(cells.width(), cells.height()) * side / 2;
    for (const std::string& row : rows) {
        for (QRect cell(corner, QSize(side - 1, side - 1)); const char glyph : row) {
            const auto* cause = std::ranges::find(allCauses, glyph, [](Cause each) { return wordsFor(each).glyph; });
            ShadeStyle style{blend(palette.color(QPalette::Base), palette.color(QPalette::Text), 0.16)};
            if (cause != allCauses.end() && !look.showsTwin)
                style = styleOf(shadeOf(*cause), {}, palette);
            if (side < smallestLetteredCell)
                style.glyph.clear();
            paintSwatch(painter, cell, style);
            cell.translate(side, 0);
        }
        corner.ry() += side;
    }
}

/// Wraps it, and ends the last line with an ellipsis if there is more.
void paintTitle(QPainter& painter, QRect box, QString text) {
    const QFontMetrics metrics = painter.fontMetrics();
    for (int line = 1; line <= titleLines && !text.isEmpty(); ++line) {
        QTextLayout layout(text, painter.font());
        layout.beginLayout();
        QTextLine first = layout.createLine();
        first.setLineWidth(box.width());
        const int length = first.textLength();
        layout.endLayout();
        painter.drawText(box, Qt::TextSingleLine,
                         line < titleLines ? text.left(length) : metrics.elidedText(text, Qt::ElideRight, box.width()));
        text.remove(0, length);
        box.translate(0, metrics.height());
    }
}

void paintSwitch(QPainter& painter, const QRect& box, bool isOn, const QPalette& palette) {
    const double height = painter.fontMetrics().height() * 0.9;
    const QRectF track(box.right() - 1.8 * height, QRectF(box).center().y() - height / 2, 1.8 * height, height);
    painter.setPen(isOn ? palette.color(QPalette::Text) : faintInk(palette));
    painter.drawText(box, Qt::AlignVCenter, switchLabel);
    painter.setPen(Qt::NoPen);
    painter.setBrush(isOn ? palette.color(QPalette::Active, QPalette::Highlight)
                          : blend(palette.color(QPalette::Base), palette.color(QPalette::Text), 0.32));
    painter.drawRoundedRect(track, height / 2, height / 2);
    painter.setBrush(Qt::white);
    painter.drawEllipse(QPointF(isOn ? track.right() - height / 2 : track.left() + height / 2, track.center().y()),
                        0.36 * height, 0.36 * height);
}

} // namespace

int cardHeight(const QFontMetrics& metrics) {
    return (titleLines + 1) * metrics.height() + scaled(2 * (cardGap + cardPadding) + 4);
}

QRect switchBox(const QRect& card, const QFontMetrics& metrics) {
    QRect box(0, 0, metrics.horizontalAdvance(switchLabel) + 2 * metrics.height(), metrics.height());
    box.moveBottomRight(insideOf(card).bottomRight());
    return box;
}

void paintCard(QPainter& painter, const QRect& box, const CardLook& look, const QPalette& palette) {
    const QColor base = palette.color(QPalette::Base);
    const QColor accent = palette.color(QPalette::Active, QPalette::Highlight);
    const QFontMetrics metrics = painter.fontMetrics();
    const double gap = scaled(cardGap) + 0.5;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(look.isLit ? accent : blend(base, palette.color(QPalette::Text), 0.16));
    painter.setBrush(look.isLit ? blend(base, accent, 0.08) : base);
    painter.drawRoundedRect(QRectF(box).adjusted(gap, gap, -gap, -gap), scaled(5), scaled(5));

    QRect text = insideOf(box);
    paintPicture(painter, QRect(text.topLeft(), QSize(text.height(), text.height())), look, palette);
    text.setLeft(text.left() + text.height() + scaled(cardPadding));
    const Scenario& shown = look.showsTwin && look.card.twin ? *look.card.twin : look.card.scenario;
    painter.setPen(look.lack.isEmpty() ? palette.color(QPalette::Text) : faintInk(palette));
    paintTitle(painter, text, fromUtf8(shown.title));

    if (look.card.twin) {
        paintSwitch(painter, switchBox(box, metrics), look.showsTwin, palette);
        text.setRight(switchBox(box, metrics).left() - scaled(cardPadding));
    }
    painter.setPen(faintInk(palette));
    const QString footnote = look.lack.isEmpty() ? fromUtf8(shown.name) : "⚠ " + look.lack;
    painter.drawText(text, Qt::AlignBottom, metrics.elidedText(footnote, Qt::ElideMiddle, text.width()));
    painter.restore();
}

} // namespace sleuth
