#pragma once

#include "core/prints/loss.h"

#include <QColor>

class QPainter;
class QPalette;
class QRectF;

namespace sleuth {

[[nodiscard]] QColor colourOf(Loss loss);

/// Behind a number: a tint, and an underline of the loss's own pattern. Nothing for an exact one.
void paintLoss(QPainter& painter, const QRectF& area, Loss loss, const QPalette& palette);

/// Around a number that has other bits in the reference run.
void paintDiffering(QPainter& painter, const QRectF& area, const QPalette& palette);

/// One printer's square in the overview, for a glyph from `glyphOf`.
void paintGlyph(QPainter& painter, const QRectF& area, char glyph, const QPalette& palette);

} // namespace sleuth
