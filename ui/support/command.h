#pragma once

#include <QString>

#include <functional>

class QAction;
class QWidget;

namespace sleuth {

struct UserCommand {
    /// Its object name.
    const char* name = "";
    QString text;
    /// Alternatives are separated by "; ".
    QString keys;
    QString tip;
    /// A name that `icon` knows, or null.
    const char* iconName = nullptr;
};

/// Keys without Ctrl or an F-key work only while the focus is within `owner`, so that they can be typed elsewhere.
QAction* addCommand(QWidget& owner, const UserCommand& command, std::function<void()> perform);

} // namespace sleuth
