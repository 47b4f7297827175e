#pragma once

#include <QToolButton>

namespace sleuth {

struct IconButton {
    /// Its object name.
    const char* name = "";
    const char* icon = "";
    /// Stands in for the icon where their font is missing.
    QString text;
    QString tip;
};

/// Flat and small, for a panel's header. It leaves the focus where it is.
[[nodiscard]] QToolButton* makeButton(const IconButton& button);

} // namespace sleuth
