#include "ui/cases/versions_table.h"

#include "core/compare/version_table.h"
#include "ui/heatmap/shade_style.h"
#include "ui/support/plain_text.h"

#include <QFileInfo>
#include <QHeaderView>

#include <algorithm>

namespace sleuth {
namespace {

constexpr int widestColumn = 190;
constexpr int narrowestSummary = 280;
constexpr int longestReason = 500;

QString fileNameOf(const std::string& path) {
    return QFileInfo(fromUtf8(path)).fileName();
}

QTableWidgetItem* itemFor(const VersionTable::Cell& cell, const Case& found, bool changesHere,
                          const QPalette& palette) {
    auto* item = new QTableWidgetItem((changesHere ? "→ " : "") + fromUtf8(describe(cell)));
    if (!cell.causes.empty())
        item->setIcon(swatchIcon(shadeOf(cell.causes.front()), palette));
    QFont font;
    font.setBold(changesHere);
    font.setItalic(cell.standing == Standing::CannotRun || cell.standing == Standing::Inconclusive);
    item->setFont(font);
    item->setToolTip(plainTip(sentenceFor(found.reason).left(longestReason) + "\nClick to open this case."));
    item->setData(Qt::UserRole, static_cast<qulonglong>(cell.caseIndex));
    return item;
}

} // namespace

VersionsTable::VersionsTable() {
    setObjectName("versions");
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setTextElideMode(Qt::ElideMiddle);
    verticalHeader()->setHighlightSections(false);
    verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    for (const auto signal : {&QTableWidget::itemClicked, &QTableWidget::itemActivated}) {
        connect(this, signal, this, [this](const QTableWidgetItem* item) {
            if (const QVariant index = item->data(Qt::UserRole); index.isValid())
                emit caseChosen(std::make_shared<const Case>(cases_.at(index.toULongLong())),
                                verticalHeaderItem(item->row())->text() + " on " +
                                    horizontalHeaderItem(item->column())->text());
        });
    }
}

void VersionsTable::begin(const std::vector<std::string>& scenarios, const std::vector<std::string>& interpreters) {
    interpreters_ = interpreters;
    cases_.clear();
    for (const std::string& scenario : scenarios)
        cases_.insert(cases_.end(), interpreters.size(), {.scenario = {.name = scenario}});
    known_.assign(cases_.size(), false);
    fill();
}

void VersionsTable::add(std::size_t index, Case found) {
    cases_.at(index) = std::move(found);
    known_.at(index) = true;
    fill();
}

void VersionsTable::fill() {
    const VersionTable table = tabulateVersions(cases_, interpreters_);
    const int summaryColumn = static_cast<int>(table.columns.size());
    setRowCount(static_cast<int>(table.rows.size()));
    setColumnCount(summaryColumn + 1);
    for (int column = 0; const VersionTable::Column& each : table.columns) {
        setHorizontalHeaderItem(column, new QTableWidgetItem(fromUtf8(each.label)));
        horizontalHeaderItem(column++)->setToolTip(plainTip(fromUtf8(each.label + "\n" + each.interpreter)));
    }
    setHorizontalHeaderItem(summaryColumn, new QTableWidgetItem("Where it changes (→)"));
    for (int number = 0; const VersionTable::Row& row : table.rows) {
        // Between two versions that were tried may lie one that was not.
        const bool whole = std::ranges::all_of(row.cells, [this](const auto& cell) { return known_[cell.caseIndex]; });
        setVerticalHeaderItem(number, new QTableWidgetItem(fileNameOf(row.scenario)));
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const VersionTable::Cell& cell = row.cells[column];
            const bool changes =
                whole && std::ranges::any_of(row.changes, [&](const auto& pair) { return pair.second == column; });
            setItem(number, static_cast<int>(column),
                    known_[cell.caseIndex] ? itemFor(cell, cases_[cell.caseIndex], changes, palette())
                                           : new QTableWidgetItem("not run yet"));
        }
        setItem(number++, summaryColumn, new QTableWidgetItem(whole ? fromUtf8(row.summary) : QString()));
    }
    for (int column = 0; column < summaryColumn; ++column) {
        resizeColumnToContents(column);
        setColumnWidth(column, std::min(columnWidth(column), widestColumn));
    }
    setColumnWidth(summaryColumn, narrowestSummary);
}

} // namespace sleuth
