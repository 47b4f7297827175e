#include "ui/heatmap/shade_style.h"

#include "core/present/heatmap/colours.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QIcon>
#include <QPainter>
#include <QPalette>

namespace sleuth {

QColor barColour(const Scale& scale, double place) {
    return QColor::fromRgb(colourOnBar(scale, place));
}

ShadeStyle styleOf(Shade shade, const Scale& scale, const QPalette& palette) {
    const ShadeLook look = lookOf(shade, scale);
    ShadeStyle style{.glyph = fromUtf8(look.glyph), .name = fromUtf8(look.name)};
    if (look.fill) {
        style.fill = QColor::fromRgb(*look.fill);
        style.ink = look.ink ? QColor::fromRgb(*look.ink) : inkOn(style.fill);
    } else {
        style.fill = blend(palette.color(QPalette::Base), palette.color(QPalette::Text), shade == Shade::Gap ? 0 : 0.1);
        style.ink = faintInk(palette);
    }
    return style;
}

void paintSwatch(QPainter& painter, const QRectF& box, const ShadeStyle& style) {
    painter.save();
    painter.fillRect(box, style.fill);
    QFont font = painter.font();
    font.setBold(true);
    font.setPixelSize(qRound(box.height() * 0.72));
    painter.setFont(font);
    painter.setPen(style.ink);
    painter.drawText(box, Qt::AlignCenter, style.glyph);
    painter.restore();
}

QIcon swatchIcon(const ShadeStyle& style) {
    QIcon icon;
    for (const int size : {16, 24, 32, 48, 64}) {
        QPixmap pixmap(size, size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        // An empty square would pass for a check box.
        const bool isDot = style.glyph.isEmpty();
        painter.setBrush(isDot ? blend(style.fill, style.ink, 0.5) : style.fill);
        const double radius = size * (isDot ? 0.16 : 0.5);
        painter.drawEllipse(QRectF(pixmap.rect()).center(), radius, radius);
        paintSwatch(painter, pixmap.rect(), {Qt::transparent, style.ink, style.glyph});
        painter.end();
        icon.addPixmap(pixmap);
        icon.addPixmap(pixmap, QIcon::Selected);
    }
    return icon;
}

QIcon swatchIcon(Shade shade, const QPalette& palette) {
    return swatchIcon(styleOf(shade, {}, palette));
}

} // namespace sleuth
