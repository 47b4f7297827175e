#include "ui/window/run_bar.h"

#include "ui/support/strong_button.h"
#include "ui/support/text_scale.h"
#include "ui/support/theme.h"

#include <QAction>
#include <QEvent>
#include <QHBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace sleuth {
namespace {

constexpr int barIconSize = 20;
constexpr int groupGap = 10;
/// What the options need to be read, before any button may have a label.
constexpr int roomForOptions = 315;

} // namespace

RunBar::RunBar(const QWidget& window, QWidget* options) {
    setMovable(false);
    toggleViewAction()->setVisible(false);
    // One widget that takes whatever room there is, so that Qt never moves a button into an overflow menu.
    auto* contents = new QWidget;
    contents->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row_ = new QHBoxLayout(contents);
    addWidget(contents);
    const auto actionNamed = [&](const char* name) {
        return window.findChild<QAction*>(name, Qt::FindDirectChildrenOnly);
    };
    const auto add = [&](const char* name, const QString& label) {
        actionNamed(name)->setIconText(label);
        auto* button = new QToolButton;
        button->setObjectName(name + QString("Button"));
        button->setDefaultAction(actionNamed(name));
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::NoFocus);
        row_->addWidget(button);
        return button;
    };
    QAction* run = actionNamed("run");
    auto* runButton = new StrongButton("runButton", "Run", "play_arrow");
    runButton->reserveRoomFor("Run again");
    runButton->setFocusPolicy(Qt::NoFocus);
    connect(runButton, &QPushButton::clicked, run, &QAction::trigger);
    const auto followRun = [run, runButton] {
        runButton->setEnabled(run->isEnabled());
        runButton->setText(run->iconText());
        runButton->setToolTip(run->toolTip());
    };
    connect(run, &QAction::changed, runButton, followRun);
    followRun();

    row_->setContentsMargins(4, 2, 4, 2);
    row_->setSpacing(2);
    QToolButton* start = add("close", "Start page");
    QToolButton* open = add("open", "Open");
    row_->addSpacing(groupGap);
    row_->addWidget(runButton);
    QToolButton* stop = add("stop", "Stop");
    QToolButton* memcheck = add("memcheck", "Memcheck");
    row_->addSpacing(groupGap);
    // So that what the options say of themselves moves no button.
    options->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    row_->addWidget(options, 1);
    row_->addSpacing(groupGap);
    QToolButton* hunt = add("hunt", "Hunt");
    QToolButton* save = add("saveCase", "Save");
    buttons_ = {open, start, hunt, memcheck, stop, save, add("export", "Export")};
    fitLabels();
}

bool RunBar::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange)
        fitLabels();
    return QToolBar::event(event);
}

void RunBar::paintEvent(QPaintEvent* /*event*/) {
    // The style's own edges glare in a dark theme.
    QPainter(this).fillRect(0, height() - 1, width(), 1,
                            blend(palette().color(QPalette::Window), palette().color(QPalette::WindowText), 0.15));
}

void RunBar::fitLabels() {
    for (QToolButton* button : buttons_) {
        button->setIconSize(QSize(barIconSize, barIconSize) * textScale());
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    for (QToolButton* button : buttons_)
        if (row_->sizeHint().width() + scaled(roomForOptions) > width())
            button->setToolButtonStyle(Qt::ToolButtonIconOnly);
}

} // namespace sleuth
