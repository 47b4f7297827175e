#include "ui/hunt/hunt_model.h"

#include "ui/support/plain_text.h"

namespace sleuth {

void HuntModel::setView(HuntViewPtr view) {
    std::vector<std::size_t> rows;
    if (view)
        rows = view->grid.rowsMatching(filter_, onlyFindings_);
    const bool keepsShape = view && view_ && rows == rows_ && view->grid.operators() == view_->grid.operators() &&
                            view->grid.dtypes() == view_->grid.dtypes();
    if (!keepsShape)
        beginResetModel();
    view_ = std::move(view);
    rows_ = std::move(rows);
    if (!keepsShape)
        endResetModel();
    else if (!rows_.empty())
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

void HuntModel::setFilter(const QString& text, bool onlyFindings) {
    filter_ = text.trimmed().toStdString();
    onlyFindings_ = onlyFindings;
    setView(view_);
}

const Cell* HuntModel::cellAt(const QModelIndex& index) const {
    return index.isValid() ? view_->grid.cellAt(gridRow(index.row()), static_cast<std::size_t>(index.column()))
                           : nullptr;
}

HuntMark HuntModel::markAt(const QModelIndex& index) const {
    return index.isValid() ? view_->grid.markAt(gridRow(index.row()), static_cast<std::size_t>(index.column()))
                           : HuntMark::NoCell;
}

QModelIndex HuntModel::indexOf(const QString& op, const QString& dtype) const {
    const auto sectionOf = [this](const QString& name, Qt::Orientation orientation, int count) {
        while (--count >= 0 && headerData(count, orientation).toString() != name) {
        }
        return count;
    };
    return index(sectionOf(op, Qt::Vertical, rowCount()), sectionOf(dtype, Qt::Horizontal, columnCount()));
}

int HuntModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int HuntModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !view_ ? 0 : static_cast<int>(view_->grid.dtypes().size());
}

QVariant HuntModel::data(const QModelIndex& index, int role) const {
    if (index.isValid() && role == Qt::DisplayRole)
        return fromUtf8(lookOf(markAt(index)).glyph);
    if (index.isValid() && role == Qt::AccessibleTextRole)
        return describeAt(index);
    return {};
}

QString HuntModel::describeAt(const QModelIndex& index) const {
    if (const Cell* cell = cellAt(index))
        return fromUtf8(describeInFull(view_->hunt, *cell));
    return headerData(index.row(), Qt::Vertical).toString() + " has no samples in " +
           headerData(index.column(), Qt::Horizontal).toString() + ", which it does not support.";
}

QVariant HuntModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const bool isRow = orientation == Qt::Vertical;
    if (section < 0 || section >= (isRow ? rowCount() : columnCount()))
        return {};
    const HuntGrid& grid = view_->grid;
    const QString name =
        fromUtf8(isRow ? grid.operators().at(gridRow(section)) : grid.dtypes().at(static_cast<std::size_t>(section)));
    if (role == Qt::DisplayRole)
        return name;
    if (role == Qt::ToolTipRole)
        return plainTip(name);
    if (role == Qt::FontRole) {
        QFont font;
        font.setBold(isRow && grid.hasFinding(gridRow(section)));
        return font;
    }
    return {};
}

} // namespace sleuth
