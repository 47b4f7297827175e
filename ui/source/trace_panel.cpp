#include "ui/source/trace_panel.h"

#include "core/present/words/line_links.h"
#include "ui/support/command.h"
#include "ui/support/plain_text.h"
#include "ui/support/rich_label.h"

#include <QAction>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace sleuth {
namespace {

enum Column { TextColumn, WhereColumn };
enum DataRole { FileRole = Qt::UserRole, LineRole };

/// A C++ function's name, with its template arguments, can run to pages.
constexpr int longestTip = 600;

int lineOf(const QModelIndex& index) {
    return index.siblingAtColumn(TextColumn).data(LineRole).toInt();
}

class LinkDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (lineOf(index) == 0)
            return;
        option->font.setUnderline(true);
        option->palette.setBrush(QPalette::Text, option->palette.link());
    }
};

void addRows(QTreeWidgetItem& parent, const std::vector<TraceRow>& rows, std::span<const std::string> userFiles) {
    for (const TraceRow& row : rows) {
        auto* item = new QTreeWidgetItem(&parent, {fromUtf8(row.text), fromUtf8(row.where)});
        item->setToolTip(TextColumn, plainTip(item->text(TextColumn).left(longestTip)));
        item->setToolTip(WhereColumn, plainTip(item->text(WhereColumn) + "\n" + fromUtf8(row.at.file)));
        const QFileInfo file(fromUtf8(row.at.file));
        if (row.at.known() && (std::ranges::count(userFiles, row.at.file) > 0 || file.isFile())) {
            item->setData(TextColumn, FileRole, file.filePath());
            item->setData(TextColumn, LineRole, row.at.line);
        }
        item->setFirstColumnSpanned(row.where.empty());
        addRows(*item, row.children, userFiles);
        item->setExpanded(row.open);
    }
}

} // namespace

TracePanel::TracePanel(const QString& name) : summary_(new RichLabel(name + "Summary")), tree_(new QTreeWidget) {
    tree_->setObjectName(name);
    tree_->setColumnCount(2);
    tree_->setHeaderHidden(true);
    tree_->setIndentation(12);
    tree_->setItemDelegateForColumn(WhereColumn, new LinkDelegate(tree_));
    tree_->setMouseTracking(true);
    tree_->setUniformRowHeights(true);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(TextColumn, QHeaderView::Stretch);
    tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
    summary_->setAlignment(Qt::AlignTop);
    summary_->setMinimumHeight(1); // However much it says, it must not make the window grow.
    addCommand(*tree_, {"copyTrace", "Copy all", "Ctrl+C", "Copy these stacks as text"}, [this] {
        QGuiApplication::clipboard()->setText(fromUtf8(sentences_ + "\n" + text_));
    })->setShortcutContext(Qt::WidgetShortcut);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(summary_);
    layout->addWidget(tree_, 1);

    const auto follow = [this](const QTreeWidgetItem* item) {
        if (const int line = item->data(TextColumn, LineRole).toInt(); line > 0)
            emit lineChosen({item->data(TextColumn, FileRole).toString().toStdString(), line});
    };
    connect(summary_, &RichLabel::lineChosen, this, &TracePanel::lineChosen);
    connect(tree_, &QTreeWidget::entered, this, [this](const QModelIndex& index) {
        const bool isLink = index.column() == WhereColumn && lineOf(index) > 0;
        tree_->viewport()->setCursor(isLink ? Qt::PointingHandCursor : Qt::ArrowCursor);
    });
    connect(tree_, &QTreeWidget::itemActivated, this, follow);
    connect(tree_, &QTreeWidget::itemClicked, this, [follow](const QTreeWidgetItem* item, int column) {
        if (column == WhereColumn)
            follow(item);
    });
}

void TracePanel::setTrace(const std::string& summary, const std::vector<TraceRow>& rows, const Case* found) {
    sentences_ = summary;
    summary_->setCase(found);
    summary_->setWords(fromUtf8(summary));
    tree_->setVisible(!rows.empty());
    // The same trace again must not close what the user has opened.
    if (const std::string text = traceText(rows); std::exchange(text_, text) == text)
        return;
    tree_->clear();
    addRows(*tree_->invisibleRootItem(), rows, found ? userFilesOf(*found) : std::vector<std::string>());
    tree_->resizeColumnToContents(WhereColumn);
    const int letter = fontMetrics().averageCharWidth();
    tree_->setColumnWidth(WhereColumn, std::clamp(tree_->columnWidth(WhereColumn), 14 * letter, 22 * letter));
}

} // namespace sleuth
