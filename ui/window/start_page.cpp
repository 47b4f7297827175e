#include "ui/window/start_page.h"

#include "ui/support/entry_list.h"
#include "ui/support/plain_text.h"
#include "ui/window/gallery.h"

#include <QAction>
#include <QFileInfo>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QSettings>

namespace sleuth {
namespace {

constexpr int mostRecentFiles = 10;
constexpr int widestColumn = 1200;

QPushButton* buttonFor(QAction* action, const QString& text) {
    auto* button = new QPushButton(text);
    button->setToolTip(action->toolTip());
    button->setMinimumSize(std::max(button->sizeHint().width() + 24, 160), 36);
    button->setAutoDefault(true);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

} // namespace

StartPage::StartPage(QAction* open, QAction* paste, QAction* compare, QAction* hunt, QWidget* lessons)
    : error_(heading({})), recent_(new EntryList("recentFiles")) {
    QLabel* title = heading("Which elements go wrong, why, and on which line?");
    QFont large = title->font();
    large.setPointSizeF(large.pointSizeF() * 1.8);
    title->setFont(large);
    QLabel* purpose = plainLabel({});
    purpose->setText("tensorsleuth runs your script with everything pinned, then poisons memory and varies seeds and "
                     "threads, one at a time. What changes with a factor is caused by it. Nothing runs until you "
                     "press Run.");
    error_->setObjectName("startError");
    error_->hide();

    QPushButton* openButton = buttonFor(open, "Open a script, program or case…");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(openButton);
    buttons->addWidget(buttonFor(paste, "Paste a snippet"));
    buttons->addWidget(buttonFor(compare, "Compare saved tensors"));
    buttons->addWidget(buttonFor(hunt, "Hunt for new bugs"));
    auto* dropHint = new QLabel("or drop files on this window");
    dropHint->setMinimumWidth(1); // The window is never narrower than its widest page.
    buttons->addWidget(dropHint, 1);
    setFocusProxy(openButton);

    EntryList* gallery = new Gallery;
    recent_->setPlaceholder("Files that you open are listed here.");
    listRecentFiles();
    for (EntryList* list : {gallery, recent_}) {
        list->viewport()->setCursor(Qt::PointingHandCursor);
        // Queued, because opening a file refills the list that is handling the click.
        for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
            connect(list, signal, this, [this](const QListWidgetItem* item) {
                QMetaObject::invokeMethod(
                    this, [this, name = item->data(Qt::UserRole).toString()] { emit chosen(name); },
                    Qt::QueuedConnection);
            });
    }

    auto* column = new QWidget;
    column->setMaximumWidth(widestColumn);
    auto* grid = new QGridLayout(column);
    grid->setSpacing(12);
    grid->addWidget(title, 0, 0, 1, 3);
    grid->addWidget(purpose, 1, 0, 1, 3);
    grid->addLayout(buttons, 2, 0, 1, 3);
    grid->addWidget(error_, 3, 0, 1, 3);
    grid->addWidget(heading("Built-in scenarios"), 4, 0);
    grid->addWidget(heading("Lessons"), 4, 1);
    grid->addWidget(heading("Recent files"), 4, 2);
    grid->addWidget(gallery, 5, 0);
    grid->addWidget(lessons, 5, 1);
    grid->addWidget(recent_, 5, 2);
    grid->setColumnStretch(0, 3);
    grid->setColumnStretch(1, 2);
    grid->setColumnStretch(2, 2);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(24, 32, 24, 16);
    layout->addWidget(column);
}

void StartPage::showError(const QString& error) {
    error_->setText("⚠ " + error);
    error_->setVisible(!error.isEmpty());
}

void StartPage::addRecentFile(const QString& path) {
    QStringList paths = QSettings().value("recentFiles").toStringList();
    paths.prepend(QFileInfo(path).absoluteFilePath());
    paths.removeDuplicates();
    QSettings().setValue("recentFiles", paths.mid(0, mostRecentFiles));
    listRecentFiles();
}

void StartPage::listRecentFiles() {
    recent_->clear();
    for (const QString& path : QSettings().value("recentFiles").toStringList())
        recent_->addEntry(QFileInfo(path).fileName(), QFileInfo(path).path())->setData(Qt::UserRole, path);
}

} // namespace sleuth
