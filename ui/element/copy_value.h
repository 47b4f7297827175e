#pragma once

class QAction;
class QWidget;

namespace sleuth {

class Selection;

/// Copies the picked element's exact value in the run on show. Ctrl+C does it while the focus is within `owner`.
QAction* addCopyValue(QWidget& owner, const Selection& selection);

} // namespace sleuth
