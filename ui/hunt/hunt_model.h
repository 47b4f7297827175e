#pragma once

#include "core/hunt/view/hunt_view.h"

#include <QAbstractTableModel>

namespace sleuth {

/// Operators against dtypes. A cell's text is its glyph.
class HuntModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// May be null. The model is reset only if its rows or columns change, so the user's place survives progress.
    void setView(HuntViewPtr view);
    void setFilter(const QString& text, bool onlyFindings);

    [[nodiscard]] const HuntViewPtr& view() const { return view_; }
    /// The rows of the view's grid that pass the filter.
    [[nodiscard]] const std::vector<std::size_t>& rows() const { return rows_; }
    /// Null where there is none.
    [[nodiscard]] const Cell* cellAt(const QModelIndex& index) const;
    [[nodiscard]] HuntMark markAt(const QModelIndex& index) const;
    /// Invalid if the filter hides it.
    [[nodiscard]] QModelIndex indexOf(const QString& op, const QString& dtype) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation,
                                      int role = Qt::DisplayRole) const override;

private:
    [[nodiscard]] std::size_t gridRow(int row) const { return rows_.at(static_cast<std::size_t>(row)); }
    [[nodiscard]] QString describeAt(const QModelIndex& index) const;

    HuntViewPtr view_;
    std::string filter_;
    bool onlyFindings_ = false;
    std::vector<std::size_t> rows_;
};

} // namespace sleuth
