#pragma once

class QString;
class QWidget;

namespace sleuth {

/// Shows a page, such as "guide/glossary.md", in the manual's own window. `window` has at most one of those.
void showManual(QWidget& window, const QString& page);

} // namespace sleuth
