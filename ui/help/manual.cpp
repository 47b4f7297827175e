#include "ui/help/manual.h"

#include "core/base/files.h"
#include "ui/help/manual_view.h"
#include "ui/support/command.h"
#include "ui/support/dialogs.h"
#include "ui/support/fields.h"
#include "ui/support/plain_text.h"

#include <QAction>
#include <QBoxLayout>
#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QSplitter>
#include <QToolButton>

namespace sleuth {
namespace {

enum ContentsRole { PageRole = Qt::UserRole, TextRole };

QString textOfPage(const QString& page) {
    return fromUtf8(readFile((manualFolder() + "/" + page).toStdString()));
}

void listPage(QListWidget& contents, const QString& name, const QString& page) {
    auto* item = new QListWidgetItem(name, &contents);
    item->setData(PageRole, page);
    item->setData(TextRole, textOfPage(page).simplified());
}

void listGroup(QListWidget& contents, const QString& name) {
    auto* item = new QListWidgetItem(name.toUpper(), &contents);
    item->setFlags(Qt::ItemIsEnabled);
    QFont bold;
    bold.setBold(true);
    item->setFont(bold);
}

/// The pages, named, grouped and ordered as the index has them.
QListWidget* makeContents() {
    auto* contents = new QListWidget;
    contents->setObjectName("manualContents");
    contents->setWordWrap(true);
    contents->setSpacing(3);
    contents->setResizeMode(QListView::Adjust);
    contents->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const QString index = "README.md";
    listPage(*contents, "Index", index);
    static const QRegularExpression groupOrPage(R"(^## (.+)|^\| \[(.+?)\]\((.+?)\))",
                                                QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : groupOrPage.globalMatch(textOfPage(index))) {
        if (match.hasCaptured(1))
            listGroup(*contents, match.captured(1));
        else
            listPage(*contents, match.captured(2), match.captured(3));
    }
    return contents;
}

class Manual : public QDialog {
public:
    explicit Manual(QWidget& window)
        : QDialog(&window), contents_(makeContents()), view_(new ManualView),
          search_(field("manualSearch", "List the pages that have these words. Return goes to the next place")) {
        setObjectName("manual");
        setWindowTitle("Manual");
        search_->setPlaceholderText("Search the manual");
        search_->setClearButtonEnabled(true);
        addCommand(*this, {"searchManual", "Search", "Ctrl+F", {}},
                   [this] { search_->setFocus(Qt::ShortcutFocusReason); });
        QAction* back = addCommand(*this, {"manualBack", "Back", "Alt+Left", "Go back to the last page", "arrow_back"},
                                   [this] { view_->backward(); });
        back->setEnabled(false);
        auto* backButton = new QToolButton;
        backButton->setDefaultAction(back);

        auto* header = new QHBoxLayout;
        header->addWidget(backButton);
        header->addWidget(search_);
        auto* side = new QWidget;
        auto* sideLayout = new QVBoxLayout(side);
        sideLayout->setContentsMargins({});
        sideLayout->addLayout(header);
        sideLayout->addWidget(contents_);
        auto* columns = new QSplitter;
        columns->setHandleWidth(8);
        columns->addWidget(side);
        columns->addWidget(view_);
        columns->setSizes({2700, 7300});
        (new QVBoxLayout(this))->addWidget(columns);
        sizeDialog(*this, {1000, 720});

        connect(view_, &QTextBrowser::backwardAvailable, back, &QAction::setEnabled);
        connect(view_, &QTextBrowser::sourceChanged, this, &Manual::markPage);
        connect(contents_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
            if (item && isPage(contents_->row(item))) {
                view_->showPage(item->data(PageRole).toString());
                view_->find(search_->text().simplified());
            }
        });
        connect(search_, &QLineEdit::textChanged, this, &Manual::listMatches);
        connect(search_, &QLineEdit::returnPressed, this, &Manual::findNext);
    }

    void showPage(const QString& page) {
        search_->clear();
        show();
        view_->showPage(page);
        view_->setFocus();
    }

private:
    void markPage(const QUrl& source) {
        const QSignalBlocker alreadyShown(contents_);
        const QString page = QDir(manualFolder()).relativeFilePath(source.toLocalFile());
        for (int row = 0; row < contents_->count(); ++row)
            if (contents_->item(row)->data(PageRole).toString() == page)
                contents_->setCurrentRow(row);
    }

    [[nodiscard]] bool isPage(int row) const { return contents_->item(row)->data(PageRole).isValid(); }

    /// A group's name stays while one of its pages does.
    void listMatches(const QString& words) {
        bool groupMatches = false;
        for (int row = contents_->count() - 1; row >= 0; --row) {
            const QString text = contents_->item(row)->data(TextRole).toString();
            const bool matches = isPage(row) ? text.contains(words.simplified(), Qt::CaseInsensitive) : groupMatches;
            contents_->setRowHidden(row, !matches);
            groupMatches = isPage(row) && (groupMatches || matches);
        }
    }

    /// Goes on to the next listed page when this one has no more.
    void findNext() {
        if (search_->text().isEmpty() || view_->find(search_->text().simplified()))
            return;
        view_->moveCursor(QTextCursor::Start);
        for (int step = 1; step <= contents_->count(); ++step)
            if (const int row = (contents_->currentRow() + step) % contents_->count();
                isPage(row) && !contents_->isRowHidden(row))
                return contents_->setCurrentRow(row);
    }

    QListWidget* contents_;
    ManualView* view_;
    QLineEdit* search_;
};

} // namespace

void showManual(QWidget& window, const QString& page) {
    auto* manual = dynamic_cast<Manual*>(window.findChild<QDialog*>("manual"));
    if (!manual)
        manual = new Manual(window);
    manual->showPage(page);
    manual->raise();
    manual->activateWindow();
}

} // namespace sleuth
