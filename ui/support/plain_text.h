#pragma once

#include <QFont>
#include <QString>

#include <string_view>

class QLabel;

namespace sleuth {

struct Message;

// Qt takes a string that looks like HTML for HTML. A scenario chooses its own names, so they go through these.

[[nodiscard]] QString fromUtf8(std::string_view text);

/// As a sentence that names the window's controls.
[[nodiscard]] QString sentenceFor(const Message& message);

/// For a tooltip that shows `text` as it is.
[[nodiscard]] QString plainTip(const QString& text);

/// For a menu entry, in which an ampersand would otherwise vanish.
[[nodiscard]] QString plainMenuText(QString text);

/// Wraps, can be selected, and never widens its window.
[[nodiscard]] QLabel* plainLabel(const QString& objectName);

/// A bold title above a panel.
[[nodiscard]] QLabel* heading(const QString& text);

[[nodiscard]] QFont codeFont();

/// "1 run", "2 runs".
[[nodiscard]] QString counted(quint64 count, const QString& noun);

} // namespace sleuth
