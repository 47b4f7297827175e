#pragma once

#include "core/present/heatmap/heatmap.h"
#include "core/present/heatmap/histogram.h"
#include "ui/support/latest_job.h"

#include <QWidget>

namespace sleuth {

/// The values of the run on show, as bars in the heatmap's colours. Dragging over it chooses a narrower range.
class HistogramView : public QWidget {
    Q_OBJECT
public:
    HistogramView();

    /// Counts on a worker.
    void count(const HeatmapRequest& request, const Scale& scale);
    void clear();

    /// Where the bars are.
    [[nodiscard]] QRect bars() const;

Q_SIGNALS:
    /// Without a scale, the range is to fit the reference run again.
    void rangeChosen(const std::optional<sleuth::Scale>& scale);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void display(Histogram histogram);

    Histogram histogram_;
    /// Where a drag began, and where it has got to.
    std::optional<std::pair<int, int>> drag_;
    LatestJob job_;
};

} // namespace sleuth
