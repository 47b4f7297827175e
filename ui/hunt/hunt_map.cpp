#include "ui/hunt/hunt_map.h"

#include "ui/heatmap/legend.h"
#include "ui/hunt/hunt_model.h"
#include "ui/hunt/hunt_overview.h"
#include "ui/hunt/hunt_table.h"
#include "ui/hunt/mark_style.h"
#include "ui/support/fields.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QVBoxLayout>

namespace sleuth {
namespace {

constexpr int detailLines = 4;

Legend* makeLegend() {
    std::vector<Legend::Swatch> swatches;
    for (int mark = static_cast<int>(HuntMark::Uninitialized); mark >= 0; --mark)
        swatches.emplace_back(
            [mark](const QPalette& palette) { return styleOf(static_cast<HuntMark>(mark), palette); });
    auto* legend = new Legend;
    legend->setObjectName("huntLegend");
    legend->list(swatches);
    return legend;
}

} // namespace

HuntMap::HuntMap() : cells_(new HuntModel(this)), table_(new HuntTable(*cells_)), details_(new QPlainTextEdit) {
    QLineEdit* filter = field("huntFilter", "Show only the operators whose name holds this");
    filter->setPlaceholderText("Filter by name");
    filter->setClearButtonEnabled(true);
    auto* onlyFindings = new QCheckBox("Only operators with findings");
    onlyFindings->setObjectName("huntOnlyFindings");
    onlyFindings->setToolTip("Those with a hit or a doubt");
    details_->setObjectName("huntCell");
    details_->setReadOnly(true);
    details_->setAcceptDrops(false);
    details_->setPlaceholderText("Point at a cell, or pick one. F3 goes to the next finding, and Return or a "
                                 "double-click opens a hit as a case.");
    details_->setFixedHeight(detailLines * fontMetrics().lineSpacing() + 12);

    auto* filters = new QHBoxLayout;
    filters->addWidget(filter, 1);
    filters->addWidget(onlyFindings);
    auto* maps = new QHBoxLayout;
    maps->addWidget(table_, 1);
    maps->addWidget(new HuntOverview(*cells_, *table_));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(filters);
    layout->addLayout(maps, 1);
    layout->addWidget(makeLegend());
    layout->addWidget(details_);
    setFocusProxy(table_);

    const auto applyFilter = [=, this] { cells_->setFilter(filter->text(), onlyFindings->isChecked()); };
    connect(filter, &QLineEdit::textChanged, this, applyFilter);
    connect(onlyFindings, &QCheckBox::toggled, this, applyFilter);
    connect(cells_, &HuntModel::dataChanged, this, &HuntMap::describeCell);
    connect(cells_, &HuntModel::modelReset, this, &HuntMap::describeCell);
    connect(table_, &HuntTable::hovered, this, [this](const QModelIndex& index) {
        hovered_ = index;
        describeCell();
    });
    connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        hovered_ = QModelIndex();
        describeCell();
        if (const Cell* cell = cells_->cellAt(index))
            emit cellChosen(*cell);
    });
    connect(table_, &HuntTable::activated, this, [this](const QModelIndex& index) {
        const HuntViewPtr keptAlive = cells_->view();
        if (const Cell* cell = cells_->cellAt(index))
            emit cellActivated(*cell);
    });
}

void HuntMap::setView(const HuntViewPtr& view) {
    const QSignalBlocker notTheUsersChoice(this);
    cells_->setView(view);
}

void HuntMap::reveal(const QString& op, const QString& dtype) {
    const QSignalBlocker notTheUsersChoice(this);
    if (const QModelIndex index = cells_->indexOf(op, dtype); index.isValid()) {
        table_->setCurrentIndex(index);
        table_->scrollTo(index, HuntTable::PositionAtCenter);
    }
}

void HuntMap::describeCell() {
    const QModelIndex index = hovered_.isValid() ? QModelIndex(hovered_) : table_->currentIndex();
    // Setting the same text again would undo the user's scrolling and selecting in it.
    if (const QString text = index.data(Qt::AccessibleTextRole).toString(); text != details_->toPlainText())
        details_->setPlainText(text);
}

} // namespace sleuth
