#pragma once

#include "core/present/heatmap/heatmap.h"
#include "ui/support/latest_job.h"

#include <QFrame>

class QLabel;

namespace sleuth {

class HeatmapPlot;
class Legend;

/// A plot with its caption and legend: all that a saved image needs to explain itself.
class HeatmapPane : public QFrame {
    Q_OBJECT
public:
    explicit HeatmapPane(const QString& name);

    /// Prepares it on a worker. The old picture stays, under its own caption, until the new one is ready.
    void request(const HeatmapRequest& request);
    void showNothing(const QString& why);

    [[nodiscard]] HeatmapPlot& plot() const { return *plot_; }

Q_SIGNALS:
    void ready();

private:
    void display(const Heatmap& heatmap, const QString& whyEmpty, bool againstExpected = false);

    QLabel* caption_;
    HeatmapPlot* plot_;
    Legend* legend_;
    /// The capture that is on show.
    QString name_;
    LatestJob job_;
};

} // namespace sleuth
