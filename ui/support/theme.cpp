#include "ui/support/theme.h"

#include "ui/support/text_scale.h"

#include <QApplication>
#include <QPalette>
#include <QStyle>

#include <utility>

namespace sleuth {
namespace {

QPalette paletteOf(const QColor& window, const QColor& base, const QColor& text, const QColor& link) {
    QPalette palette(window, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, 0.6));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, blend(base, text, 0.04));
    palette.setColor(QPalette::PlaceholderText, blend(text, base, 0.45));
    palette.setColor(QPalette::Highlight, QColor(0x2a6fb8));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, link);
    return palette;
}

} // namespace

void applyTheme(Theme theme) {
    static const QString systemStyle = QApplication::style()->name();
    // Other styles may ignore a palette.
    const QString style = theme == Theme::System ? systemStyle : "fusion";
    static QString styleInUse;
    if (std::exchange(styleInUse, style) != style)
        QApplication::setStyle(scalingStyle(style));
    if (theme == Theme::Light)
        QApplication::setPalette(paletteOf(0xf1f2f4, 0xffffff, 0x1b1d21, 0x1a5fb4));
    else if (theme == Theme::Dark)
        QApplication::setPalette(paletteOf(0x2d3036, 0x1d1f23, 0xe4e6ea, 0x7db7f5));
    else
        QApplication::setPalette(QPalette());
}

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Base).lightness() < 128;
}

QColor blend(const QColor& from, const QColor& to, double fraction) {
    const auto mix = [&](int start, int end) { return qRound(start + (end - start) * fraction); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor inkOn(const QColor& background) {
    const double luminance = 0.299 * background.redF() + 0.587 * background.greenF() + 0.114 * background.blueF();
    return luminance > 0.52 ? Qt::black : Qt::white;
}

QColor faintInk(const QPalette& palette) {
    return blend(palette.color(QPalette::Text), palette.color(QPalette::Base), 0.35);
}

QColor chosenFill(const QPalette& palette) {
    return blend(palette.color(QPalette::Base), palette.color(QPalette::Active, QPalette::Highlight), 0.25);
}

} // namespace sleuth
