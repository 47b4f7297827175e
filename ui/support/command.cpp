#include "ui/support/command.h"

#include "ui/support/icons.h"

#include <QAction>
#include <QWidget>

namespace sleuth {

QAction* addCommand(QWidget& owner, const UserCommand& command, std::function<void()> perform) {
    auto* action = new QAction(command.text, &owner);
    action->setObjectName(command.name);
    action->setWhatsThis(command.tip); // Not a status tip, which would hide the progress.
    action->setToolTip(command.tip);
    if (command.iconName)
        action->setIcon(icon(command.iconName));
    if (!command.keys.isEmpty()) {
        action->setShortcuts(QKeySequence::listFromString(command.keys));
        action->setToolTip(command.tip + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
        const QKeyCombination key = action->shortcut()[0];
        if (!key.keyboardModifiers().testFlag(Qt::ControlModifier) && key.key() < Qt::Key_F1)
            action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    }
    QObject::connect(action, &QAction::triggered, &owner, std::move(perform));
    owner.addAction(action);
    return action;
}

} // namespace sleuth
