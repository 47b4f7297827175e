#pragma once

#include "core/present/heatmap/camera.h"
#include "core/present/heatmap/heatmap.h"

#include <QWidget>

class QCustomPlot;

namespace sleuth {

/// A heatmap between QCustomPlot's axes. Drag pans, the wheel zooms, a click picks.
class HeatmapPlot : public QWidget {
    Q_OBJECT
public:
    HeatmapPlot();

    /// Without a picture, it shows `whyEmpty`.
    void setHeatmap(Heatmap heatmap, const QString& whyEmpty = {});
    void setPicked(std::optional<std::uint64_t> element);

    [[nodiscard]] const Heatmap& heatmap() const { return heatmap_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    /// Takes another plot's zoom and position. Does not emit `cameraMoved`.
    void follow(const Camera& camera);
    void moveCamera(const std::function<void(Camera&)>& move);

    /// The centre of an element's cell, if that is in this slice.
    [[nodiscard]] std::optional<QPoint> pointOf(std::uint64_t element) const;
    /// As last drawn: the title and the tick labels of the rows, then of the columns.
    [[nodiscard]] QStringList axisLabels() const;
    /// Draws now, not when events are next handled.
    void drawFrame();

Q_SIGNALS:
    void elementClicked(quint64 element);
    void cameraMoved();

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    class Cells;

    void layOut();
    void refresh();
    [[nodiscard]] std::optional<std::uint64_t> elementAt(QPointF point) const;

    QCustomPlot* plot_;
    Heatmap heatmap_;
    QString whyEmpty_;
    Camera camera_;
    /// Where the visible cells are.
    QRect cells_;
    std::optional<std::uint64_t> picked_;
    QPointF lastMouse_;
    bool dragging_ = false;
};

} // namespace sleuth
