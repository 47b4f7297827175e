#pragma once

#include <QIcon>
#include <QPalette>

namespace sleuth {

/// One of the Material Icons, by its name there: "play_arrow", "zoom_in". It follows the theme, and is sharp at any
/// size. Null where their font is not installed, so a button needs a text too.
[[nodiscard]] QIcon icon(const char* name, QPalette::ColorRole ink = QPalette::ButtonText);

} // namespace sleuth
