#include "ui/prints/overview_view.h"

#include "core/prints/overview.h"
#include "ui/prints/key_row.h"
#include "ui/prints/loss_style.h"
#include "ui/prints/printer_header.h"
#include "ui/support/plain_text.h"
#include "ui/support/rich_label.h"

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
constexpr int cellMargin = PrinterHeader::cellMargin;
/// The tooltip has the rest.
constexpr qsizetype mostNews = 4;

/// A cell's text is its glyphs.
class SquaresDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, option.palette.highlight());
        const int squareWidth = PrinterHeader::squareWidth(option.fontMetrics);
        QRectF square(option.rect.left() + cellMargin, option.rect.top() + 2, squareWidth - 1,
                      option.rect.height() - 4);
        for (const char glyph : index.data().toString().toLatin1()) {
            paintGlyph(*painter, square, glyph, option.palette);
            square.translate(squareWidth, 0);
        }
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {static_cast<int>(index.data().toString().size()) * PrinterHeader::squareWidth(option.fontMetrics) +
                    2 * cellMargin,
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
    : news_(new RichLabel("overviewNews")), caption_(plainLabel("overviewCaption")), printers_(new PrinterHeader),
      table_(new QTableWidget), key_(new KeyRow("overviewKey")) {
    QFont bold;
    bold.setBold(true);
    news_->setFont(bold);
    table_->setObjectName("printsOverview");
    table_->setHorizontalHeader(printers_);
    table_->setItemDelegate(new SquaresDelegate(table_));
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setShowGrid(false);
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->setMaximumWidth(320);
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    printers_->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(news_);
    layout->addWidget(table_, 1);
    layout->addWidget(caption_);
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
    printers_->setPrinters(sheets.empty() ? QStringList() : labelsOf(printerNamesOf(sheets.front())));
    std::set<char> used;
    for (const auto& [cell, place] : overview.cells) {
        const PrintSheet& sheet = sheets[place];
        const QString name = fromUtf8(sheet.subject.report->capture.name);
        QString glyphs;
        QStringList tip{name};
        for (const JudgedPrint& column : sheet.columns) {
            glyphs += QChar(*used.insert(glyphOf(column)).first);
            tip << fromUtf8(headingOf(column.print) + ": " + summaryOf(column));
        }
        auto* item = new QTableWidgetItem(glyphs);
        item->setData(captureRole, name);
        item->setToolTip(plainTip(tip.join('\n')));
        table_->setItem(static_cast<int>(cell.first), static_cast<int>(cell.second), item);
    }
    const QStringList news = labelsOf(newsOf(sheets));
    news_->setWords(news.mid(0, mostNews).join('\n'));
    news_->setToolTip(news.size() > mostNews ? plainTip(news.join('\n')) : QString());
    caption_->setText("A square is the worst that one printer does to one capture. Click it to see the prints." +
                      remark);
    key_->setEntries(keyOf(used));
}

} // namespace sleuth
