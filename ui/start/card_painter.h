#pragma once

#include "core/launch/scenario_cards.h"

#include <QRect>

class QFontMetrics;
class QPainter;
class QPalette;

namespace sleuth {

/// One card of the gallery, as it is to be drawn.
struct CardLook {
    const ScenarioCard& card;
    /// What this machine lacks to run it. Mostly empty.
    QString lack;
    bool showsTwin = false;
    bool isLit = false;
};

[[nodiscard]] int cardHeight(const QFontMetrics& metrics);

/// Where a click flips between the scenario and its twin.
[[nodiscard]] QRect switchBox(const QRect& card, const QFontMetrics& metrics);

void paintCard(QPainter& painter, const QRect& box, const CardLook& look, const QPalette& palette);

} // namespace sleuth
