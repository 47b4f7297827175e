#pragma once

class QStyle;
class QString;

namespace sleuth {

/// How much larger than usual everything is drawn, as for a projector. It is 1 at the start.
[[nodiscard]] double textScale();

/// A length at that scale.
[[nodiscard]] int scaled(int pixels);

/// Scales the fonts, icons and fixed sizes of every widget.
void setTextScale(double scale);

/// Qt's style of that name, with icons and check boxes that follow the scale.
[[nodiscard]] QStyle* scalingStyle(const QString& name);

} // namespace sleuth
