#include "ui/window/pane_filler.h"

#include "ui/support/command.h"
#include "ui/support/icons.h"

#include <QAction>
#include <QApplication>
#include <QSplitter>
#include <QToolButton>

#include <algorithm>

namespace sleuth {

PaneFiller::PaneFiller(QSplitter& outermost)
    : QObject(&outermost), outermost_(outermost),
      action_(addCommand(outermost,
                         {"fillWindow", "&Fill the window with this pane", "Ctrl+Shift+F",
                          "Give all the room to the pane that was last clicked, or give it back"},
                         [this] { fill(isFilled() ? nullptr : paneWithFocus()); })) {
    action_->setCheckable(true);
}

QToolButton* PaneFiller::makeButton(QWidget* pane) {
    auto* button = new QToolButton;
    button->setObjectName(pane->objectName() + "Fill");
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    button->setText("Fill");
    button->setIcon(icon("fullscreen"));
    button->setToolTip("Give this pane the whole window, or give the room back (Ctrl+Shift+F)");
    connect(button, &QToolButton::clicked, this, [this, pane] { fill(isFilled() ? nullptr : pane); });
    return buttons_.emplace_back(button);
}

void PaneFiller::setWanted(QWidget* part, bool wanted) {
    if ((std::erase(unwanted_, part) == 0) != wanted)
        part->setVisible(wanted && !isFilled());
    if (!wanted)
        unwanted_.push_back(part);
    if (!wanted && filled_ && part->isAncestorOf(filled_))
        fill(nullptr);
}

void PaneFiller::fill(QWidget* pane) {
    action_->setChecked(pane != nullptr);
    if (std::exchange(filled_, pane) == pane)
        return;
    for (QToolButton* button : buttons_)
        button->setIcon(icon(pane ? "fullscreen_exit" : "fullscreen"));
    showParts(outermost_);
}

void PaneFiller::showParts(const QSplitter& splitter) {
    for (int index = 0; index < splitter.count(); ++index) {
        QWidget* part = splitter.widget(index);
        part->setVisible(filled_ ? part->isAncestorOf(filled_) : std::ranges::count(unwanted_, part) == 0);
        if (const auto* inner = qobject_cast<QSplitter*>(part))
            showParts(*inner);
    }
}

QWidget* PaneFiller::paneWithFocus() const {
    QWidget* part = &outermost_;
    while (const auto* splitter = qobject_cast<QSplitter*>(part)) {
        part = nullptr;
        for (int index = 0; index < splitter->count(); ++index)
            if (splitter->widget(index)->isAncestorOf(QApplication::focusWidget()))
                part = splitter->widget(index);
    }
    return part;
}

} // namespace sleuth
