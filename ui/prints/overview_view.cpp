#include "ui/prints/overview_view.h"

#include "core/prints/overview.h"
#include "ui/prints/key_row.h"
#include "ui/prints/loss_style.h"
#include "ui/support/plain_text.h"

#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableWidget>
#include <QVBoxLayout>

#include <set>

namespace sleuth {
namespace {

constexpr int captureRole = Qt::UserRole;
constexpr int squareWidth = 20;
constexpr int cellMargin = 6;

/// A cell's text is its glyphs.
class SquaresDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, option.palette.highlight());
        QRectF square(option.rect.left() + cellMargin, option.rect.top() + 2, squareWidth - 1,
                      option.rect.height() - 4);
        for (const char glyph : index.data().toString().toLatin1()) {
            paintGlyph(*painter, square, glyph, option.palette);
            square.translate(squareWidth, 0);
        }
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {static_cast<int>(index.data().toString().size()) * squareWidth + 2 * cellMargin,
                option.fontMetrics.height() + cellMargin};
    }
};

QStringList labelsOf(const std::vector<std::string>& names) {
    QStringList labels;
    for (const std::string& name : names)
        labels << fromUtf8(name);
    return labels;
}

std::vector<KeyRow::Entry> keyOf(const std::set<char>& glyphs) {
    std::vector<KeyRow::Entry> entries;
    const auto add = [&](char glyph, std::string_view meaning) {
        if (glyphs.contains(glyph))
            entries.push_back(
                {fromUtf8(meaning), [glyph](QPainter& painter, const QRectF& area, const QPalette& palette) {
                     paintGlyph(painter, area, glyph, palette);
                 }});
    };
    for (const Loss loss : allLosses)
        add(glyphOf(loss), describe(loss));
    for (const auto& [glyph, meaning] : glyphsWithoutLoss)
        add(glyph, meaning);
    return entries;
}

} // namespace

OverviewView::OverviewView()
    : caption_(plainLabel("overviewCaption")), table_(new QTableWidget), key_(new KeyRow("overviewKey")) {
    table_->setObjectName("printsOverview");
    table_->setItemDelegate(new SquaresDelegate(table_));
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setShowGrid(false);
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->setMaximumWidth(320);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + cellMargin);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(caption_);
    layout->addWidget(table_, 1);
    layout->addWidget(key_);
    for (const auto chosen : {&QTableWidget::itemClicked, &QTableWidget::itemActivated})
        connect(table_, chosen, this,
                [this](QTableWidgetItem* item) { emit captureChosen(item->data(captureRole).toString()); });
}

void OverviewView::showSheets(std::span<const PrintSheet> sheets, const QString& remark) {
    const Overview overview = overviewOf(sheets);
    table_->clear();
    table_->setRowCount(static_cast<int>(overview.rows.size()));
    table_->setColumnCount(static_cast<int>(overview.columns.size()));
    table_->setVerticalHeaderLabels(labelsOf(overview.rows));
    table_->setHorizontalHeaderLabels(labelsOf(overview.columns));
    table_->horizontalHeader()->setVisible(overview.columns != std::vector<std::string>(1));
    std::set<char> used;
    QStringList headings;
    for (const auto& [cell, place] : overview.cells) {
        const PrintSheet& sheet = sheets[place];
        const QString name = fromUtf8(sheet.subject.report->capture.name);
        QString glyphs;
        QStringList tip{name};
        headings.clear();
        for (const JudgedPrint& column : sheet.columns) {
            glyphs += QChar(*used.insert(glyphOf(column)).first);
            headings << fromUtf8(headingOf(column.print));
            tip << headings.back() + ": " + fromUtf8(summaryOf(column));
        }
        auto* item = new QTableWidgetItem(glyphs);
        item->setData(captureRole, name);
        item->setToolTip(plainTip(tip.join('\n')));
        table_->setItem(static_cast<int>(cell.first), static_cast<int>(cell.second), item);
    }
    table_->resizeColumnsToContents();
    caption_->setText("The worst loss in each of: " + headings.join(", ") + ". Click a cell for its prints." + remark);
    key_->setEntries(keyOf(used));
}

} // namespace sleuth
