#pragma once

#include "core/present/heatmap/heatmap.h"
#include "core/present/words/summary.h"
#include "ui/support/latest_job.h"

#include <QAbstractTableModel>

namespace sleuth {

/// A case's captures, those with the worst findings first.
class CapturesModel : public QAbstractTableModel {
public:
    enum Column { Name, Type, NotFinite, Causes, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setCase(CasePtr found);
    /// Counts NaNs and infinities in a run, on a worker.
    void countIn(const RunPtr& run);
    /// Keeps the captures whose name holds `text`.
    void setFilter(const QString& text);

    [[nodiscard]] const CaptureReport& reportAt(int row) const;
    [[nodiscard]] QModelIndex indexOf(const CaptureReport* report) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    void chooseRows();
    [[nodiscard]] QString textOf(const CaptureReport& report, int column) const;
    void announceCounts();

    CasePtr found_;
    QString filter_;
    std::vector<const CaptureReport*> rows_;
    RunPtr countedRun_;
    std::unordered_map<std::string, Census> counts_;
    LatestJob counting_;
};

} // namespace sleuth
