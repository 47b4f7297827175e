#include "ui/source/trace_panel.h"

#include "ui/support/command.h"
#include "ui/support/plain_text.h"

#include <QAction>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace sleuth {
namespace {

enum Column { TextColumn, WhereColumn };
enum DataRole { FileRole = Qt::UserRole, LineRole };

/// A C++ function's name, with its template arguments, can run to pages.
constexpr int longestTip = 600;

void addRows(QTreeWidgetItem& parent, const std::vector<TraceRow>& rows) {
    for (const TraceRow& row : rows) {
        auto* item = new QTreeWidgetItem(&parent, {fromUtf8(row.text), fromUtf8(row.where)});
        item->setToolTip(TextColumn, plainTip(item->text(TextColumn).left(longestTip)));
        item->setToolTip(WhereColumn, plainTip(item->text(WhereColumn) + "\n" + fromUtf8(row.at.file)));
        const QFileInfo file(fromUtf8(row.at.file));
        if (row.at.known() && file.isFile()) {
            QFont link;
            link.setUnderline(true);
            item->setFont(WhereColumn, link);
            item->setData(TextColumn, FileRole, file.filePath());
            item->setData(TextColumn, LineRole, row.at.line);
        }
        item->setFirstColumnSpanned(row.where.empty());
        addRows(*item, row.children);
        item->setExpanded(row.open);
    }
}

} // namespace

TracePanel::TracePanel(const QString& name) : summary_(plainLabel(name + "Summary")), tree_(new QTreeWidget) {
    tree_->setObjectName(name);
    tree_->setColumnCount(2);
    tree_->setHeaderHidden(true);
    tree_->setIndentation(12);
    tree_->setUniformRowHeights(true);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(TextColumn, QHeaderView::Stretch);
    tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
    summary_->setAlignment(Qt::AlignTop);
    addCommand(*tree_, {"copyTrace", "Copy all", "Ctrl+C", "Copy these stacks as text"}, [this] {
        QGuiApplication::clipboard()->setText(summary_->text() + "\n" + fromUtf8(text_));
    })->setShortcutContext(Qt::WidgetShortcut);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(summary_);
    layout->addWidget(tree_, 1);

    const auto follow = [this](const QTreeWidgetItem* item) {
        if (const int line = item->data(TextColumn, LineRole).toInt(); line > 0)
            emit lineChosen({item->data(TextColumn, FileRole).toString().toStdString(), line});
    };
    connect(tree_, &QTreeWidget::itemActivated, this, follow);
    connect(tree_, &QTreeWidget::itemClicked, this, [follow](const QTreeWidgetItem* item, int column) {
        if (column == WhereColumn)
            follow(item);
    });
}

void TracePanel::setTrace(const QString& summary, const std::vector<TraceRow>& rows) {
    summary_->setText(summary);
    tree_->setVisible(!rows.empty());
    // The same trace again must not close what the user has opened.
    if (const std::string text = traceText(rows); std::exchange(text_, text) == text)
        return;
    tree_->clear();
    addRows(*tree_->invisibleRootItem(), rows);
    tree_->resizeColumnToContents(WhereColumn);
    tree_->setColumnWidth(WhereColumn, std::clamp(tree_->columnWidth(WhereColumn), 130, 190));
}

} // namespace sleuth
