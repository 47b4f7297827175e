#pragma once

#include <QColor>

class QPalette;

namespace sleuth {

enum class Theme { System, Light, Dark };

void applyTheme(Theme theme);

[[nodiscard]] bool isDark(const QPalette& palette);

/// `from`, moved a fraction of the way to `to`.
[[nodiscard]] QColor blend(const QColor& from, const QColor& to, double fraction);

/// Black or white, whichever can be read on the background.
[[nodiscard]] QColor inkOn(const QColor& background);

/// For text of second rank.
[[nodiscard]] QColor faintInk(const QPalette& palette);

/// Behind the chosen entry of a list. Pale, so that text and swatches keep their colours.
[[nodiscard]] QColor chosenFill(const QPalette& palette);

} // namespace sleuth
