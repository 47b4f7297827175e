#include "ui/support/icon_button.h"

#include "ui/support/icons.h"

namespace sleuth {

QToolButton* makeButton(const IconButton& button) {
    auto* made = new QToolButton;
    made->setObjectName(button.name);
    made->setIcon(icon(button.icon));
    made->setText(button.text);
    made->setToolTip(button.tip);
    made->setAutoRaise(true);
    made->setFocusPolicy(Qt::TabFocus);
    return made;
}

} // namespace sleuth
