#include "ui/prints/loss_style.h"

#include "ui/support/theme.h"

#include <QPainter>
#include <QPalette>

#include <algorithm>

namespace sleuth {
namespace {

struct LossStyle {
    QRgb colour;
    Qt::PenStyle underline;
};

// From Okabe and Ito's colours, which colour-blind people tell apart.
constexpr std::array<LossStyle, allLosses.size()> styles{{
    {0xBBBBBB, Qt::NoPen},
    {0x56B4E9, Qt::DotLine},
    {0x009E73, Qt::NoPen},
    {0xE69F00, Qt::SolidLine},
    {0xF0E442, Qt::DashLine},
    {0xCC79A7, Qt::DashDotLine},
    {0xD55E00, Qt::DashDotDotLine},
}};

} // namespace

QColor colourOf(Loss loss) {
    return styles.at(static_cast<std::size_t>(loss)).colour;
}

void paintLoss(QPainter& painter, const QRectF& area, Loss loss, const QPalette& palette) {
    if (loss == Loss::Exact)
        return;
    painter.fillRect(area, blend(palette.base().color(), colourOf(loss), loss == Loss::Rounded ? 0.25 : 0.5));
    painter.setPen(QPen(palette.text(), 1, styles.at(static_cast<std::size_t>(loss)).underline));
    painter.drawLine(area.bottomLeft() - QPointF(0, 1), area.bottomRight() - QPointF(0, 1));
}

void paintDiffering(QPainter& painter, const QRectF& area, const QPalette& palette) {
    painter.setPen(QPen(palette.text(), 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(area.adjusted(-1, 0, 1, -1));
}

void paintGlyph(QPainter& painter, const QRectF& area, char glyph, const QPalette& palette) {
    const auto* loss = std::ranges::find(allLosses, glyph, [](Loss each) { return glyphOf(each); });
    const double ink = glyph == '-' ? 0 : loss == allLosses.end() ? 0.7 : 0.1;
    const QColor fill = loss == allLosses.end() || *loss == Loss::Exact
                            ? blend(palette.base().color(), palette.text().color(), ink)
                            : colourOf(*loss);
    painter.fillRect(area, fill);
    painter.setPen(inkOn(fill));
    painter.drawText(area, Qt::AlignCenter, glyph == '.' ? QString("…") : QString(QChar(glyph)));
}

} // namespace sleuth
