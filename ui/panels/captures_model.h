#pragma once

#include "core/present/heatmap/heatmap.h"
#include "core/present/words/capture_tree.h"
#include "core/present/words/summary.h"
#include "ui/support/latest_job.h"

#include <QAbstractItemModel>

namespace sleuth {

/// A case's captures as a tree by process and module, the source of its worst fault first.
class CapturesModel : public QAbstractItemModel {
public:
    enum Column { Name, Type, NotFinite, Standing, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    void setCase(CasePtr found);
    /// Counts NaNs and infinities in a run, on a worker.
    void countIn(const RunPtr& run);
    /// Keeps the captures whose name or process holds `text`.
    void setFilter(const QString& text);

    [[nodiscard]] const CaptureNode& nodeAt(const QModelIndex& index) const { return tree_.at(index.internalId()); }
    [[nodiscard]] std::size_t nodeCount() const { return tree_.size() - 1; }
    /// Invalid if the tree does not hold it.
    [[nodiscard]] QModelIndex indexOf(const CaptureReport* report) const;

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& index) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    [[nodiscard]] QModelIndex indexOfNode(std::size_t node, int column = Name) const;
    [[nodiscard]] QString textOf(const CaptureNode& node, int column) const;
    [[nodiscard]] QString tipOf(const CaptureNode& node) const;
    void announceCounts();

    CasePtr found_;
    QString filter_;
    /// An index's id is its position here, so the invalid index stands for the root.
    CaptureTree tree_{CaptureNode()};
    RunPtr countedRun_;
    std::unordered_map<std::string, Census> counts_;
    LatestJob counting_;
};

} // namespace sleuth
