#include "ui/support/strong_button.h"

#include "ui/support/icons.h"
#include "ui/support/text_scale.h"
#include "ui/support/theme.h"

#include <QPainter>

namespace sleuth {

StrongButton::StrongButton(const char* name, const QString& text, const char* iconName)
    : QPushButton(sleuth::icon(iconName, QPalette::HighlightedText), text), widest_(text),
      disabledIcon_(sleuth::icon(iconName)) {
    setObjectName(name);
    setAttribute(Qt::WA_Hover);
    setAutoDefault(true);
    QFont bold;
    bold.setBold(true);
    setFont(bold);
}

QSize StrongButton::sizeHint() const {
    const int line = fontMetrics().height();
    return {fontMetrics().horizontalAdvance(widest_) + 5 * line / 2, 2 * line};
}

void StrongButton::paintEvent(QPaintEvent* /*event*/) {
    const QColor accent = palette().color(QPalette::Active, QPalette::Highlight);
    const QColor ink = isEnabled() ? palette().color(QPalette::Active, QPalette::HighlightedText)
                                   : palette().color(QPalette::Disabled, QPalette::ButtonText);
    const QColor fill = !isEnabled()   ? blend(palette().color(QPalette::Window), ink, 0.2)
                        : isDown()     ? accent.darker(125)
                        : underMouse() ? accent.lighter(112)
                                       : accent;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect(), scaled(5), scaled(5));
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(ink);
        painter.drawRoundedRect(QRectF(rect()).adjusted(2.5, 2.5, -2.5, -2.5), scaled(3), scaled(3));
    }
    const int side = icon().isNull() ? 0 : fontMetrics().height() * 4 / 3;
    const int left = (width() - side - fontMetrics().horizontalAdvance(text())) / 2 - scaled(3);
    (isEnabled() ? icon() : disabledIcon_)
        .paint(&painter, left, (height() - side) / 2, side, side, Qt::AlignCenter,
               isEnabled() ? QIcon::Normal : QIcon::Disabled);
    painter.setPen(ink);
    painter.drawText(rect().adjusted(left + side + scaled(2), 0, 0, 0), Qt::AlignVCenter, text());
}

} // namespace sleuth
