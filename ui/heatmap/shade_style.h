#pragma once

#include "core/present/heatmap/shade.h"

#include <QColor>
#include <QString>

class QIcon;
class QPainter;
class QPalette;
class QRectF;

namespace sleuth {

/// Every shade off the colour bar has a glyph and a name, so that colour is never the only sign.
struct ShadeStyle {
    QColor fill;
    QColor ink;
    QString glyph;
    QString name;
};

/// Only the neutral shades follow the palette: data keeps its colours in every theme.
[[nodiscard]] ShadeStyle styleOf(Shade shade, const Scale& scale, const QPalette& palette);

/// The colour bar, from 0 to 1: blue to red if it is signed, else viridis.
[[nodiscard]] QColor barColour(const Scale& scale, double place);

void paintSwatch(QPainter& painter, const QRectF& box, const ShadeStyle& style);

[[nodiscard]] QIcon swatchIcon(const ShadeStyle& style);
[[nodiscard]] QIcon swatchIcon(Shade shade, const QPalette& palette);

} // namespace sleuth
