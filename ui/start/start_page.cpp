#include "ui/start/start_page.h"

#include "ui/start/gallery.h"
#include "ui/start/recent_list.h"
#include "ui/support/command.h"
#include "ui/support/fields.h"
#include "ui/support/icons.h"
#include "ui/support/plain_text.h"
#include "ui/support/strong_button.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace sleuth {
namespace {

constexpr int widestColumn = 1500;
constexpr int sectionGap = 16;
constexpr int lineGap = 8;

QLabel* titleLabel(const QString& text, double enlargement) {
    QLabel* label = heading(text);
    QFont large = label->font();
    large.setPointSizeF(large.pointSizeF() * enlargement);
    label->setFont(large);
    return label;
}

QLabel* sectionTitle(const QString& text) {
    QLabel* label = titleLabel(text, 1.2);
    label->setWordWrap(false);
    return label;
}

QLabel* sentenceLabel(const QString& text) {
    QLabel* label = plainLabel({});
    label->setText(text);
    return label;
}

QPushButton* buttonFor(QAction* action, const QString& text) {
    auto* button = new QPushButton(action->icon(), text);
    button->setToolTip(action->toolTip());
    button->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Preferred);
    button->setAutoDefault(true);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

} // namespace

StartPage::StartPage(const std::vector<std::pair<QAction*, QString>>& ways, QWidget* lessons)
    : error_(heading({})), gallery_(new Gallery), recent_(new RecentList) {
    error_->setObjectName("startError");
    error_->hide();
    recent_->viewport()->setCursor(Qt::PointingHandCursor);
    // Queued, because opening a file refills the list that is handling the click.
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(recent_, signal, this, [this](const QListWidgetItem* item) {
            QMetaObject::invokeMethod(
                this,
                [this, name = item->data(Qt::UserRole).toString()] {
                    if (isVisible()) // Some desktops send both signals for one click.
                        emit chosen(name);
                },
                Qt::QueuedConnection);
        });
    connect(gallery_, &Gallery::chosen, this, &StartPage::chosen);

    auto* side = new QVBoxLayout;
    side->setSpacing(lineGap);
    side->addWidget(sectionTitle("Lessons"));
    side->addWidget(sentenceLabel("Each puts a common belief to the test."));
    side->addWidget(lessons, 7);
    side->addSpacing(lineGap);
    side->addWidget(sectionTitle("Recent"));
    side->addWidget(recent_, 3);
    auto* lists = new QHBoxLayout;
    lists->addLayout(makeScenarios(), 9);
    lists->addLayout(side, 4);

    auto* column = new QWidget;
    column->setMaximumWidth(widestColumn);
    auto* sections = new QVBoxLayout(column);
    sections->setContentsMargins({});
    sections->setSpacing(sectionGap);
    sections->addLayout(makeWelcome(ways));
    sections->addWidget(error_);
    sections->addLayout(lists, 1);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(sectionGap, sectionGap, sectionGap, 0);
    layout->addWidget(column);
}

QLayout* StartPage::makeWelcome(const std::vector<std::pair<QAction*, QString>>& ways) {
    auto* start = new StrongButton("startHere", "Start here", "play_arrow");
    start->setToolTip("Run a small script that has a bug, and see how the bug is found");
    connect(start, &QPushButton::clicked, this, [this] { emit firstStepChosen(gallery_->firstStep()); });
    setFocusProxy(start);

    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(lineGap);
    buttons->addWidget(start);
    buttons->addWidget(sentenceLabel("Runs an example."), 1);
    for (const auto& [action, text] : ways)
        buttons->addWidget(buttonFor(action, text));
    auto* welcome = new QVBoxLayout;
    welcome->setSpacing(lineGap);
    welcome->addWidget(titleLabel("Which elements go wrong, why, and on which line?", 1.7));
    welcome->addWidget(sentenceLabel(
        "tensorsleuth runs your script several times, and changes one thing at a time: what unused memory holds, the "
        "seed, the threads. Whatever changes a result is its cause. Drop a script on this window to try your own."));
    welcome->addSpacing(lineGap / 2);
    welcome->addLayout(buttons);
    return welcome;
}

QLayout* StartPage::makeScenarios() {
    QLineEdit* search = field("scenarioSearch", "Show only the scenarios that have these words (Ctrl+F)");
    search->setPlaceholderText("Search, such as NaN");
    search->setClearButtonEnabled(true);
    search->addAction(icon("search", QPalette::PlaceholderText), QLineEdit::LeadingPosition);
    auto* kind = new QComboBox;
    kind->setObjectName("scenarioKind");
    kind->setToolTip("Show only the scenarios of one kind");
    kind->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    kind->addItem("All kinds");
    for (const QString& name : Gallery::kindNames())
        kind->addItem(name, name);
    const auto filter = [this, search, kind] {
        gallery_->search(search->text().split(' ') << kind->currentData().toString());
    };
    connect(search, &QLineEdit::textChanged, this, filter);
    connect(kind, &QComboBox::currentIndexChanged, this, filter);
    connect(search, &QLineEdit::returnPressed, gallery_, [this] { gallery_->setFocus(Qt::TabFocusReason); });
    addCommand(*this, {"searchScenarios", "Search the scenarios", "Ctrl+F", {}},
               [search] { search->setFocus(Qt::ShortcutFocusReason); });

    auto* header = new QHBoxLayout;
    header->addWidget(sectionTitle("Built-in scenarios"));
    header->addSpacing(lineGap);
    header->addWidget(kind, 1);
    header->addWidget(search, 1);
    auto* scenarios = new QVBoxLayout;
    scenarios->setSpacing(lineGap);
    scenarios->addLayout(header);
    scenarios->addWidget(gallery_, 1);
    return scenarios;
}

void StartPage::showError(const QString& error) {
    error_->setText("⚠ " + error);
    error_->setVisible(!error.isEmpty());
}

} // namespace sleuth
