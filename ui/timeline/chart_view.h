#pragma once

#include "core/present/timeline/chart.h"

#include <QWidget>

namespace sleuth {

/// Draws a run's chart with its source and the current step. A click or a drag picks a step.
class ChartView : public QWidget {
    Q_OBJECT
public:
    ChartView();

    /// Both or neither may be null.
    void setChart(std::shared_ptr<const StepIndex> steps, std::shared_ptr<const Chart> chart);
    void setPosition(std::uint32_t step);
    /// The centre of the step's cell.
    [[nodiscard]] QPoint pointOf(std::uint32_t step) const;

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

Q_SIGNALS:
    void picked(std::uint32_t step);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    /// Where the cells are, without the names and the ticks.
    [[nodiscard]] QRectF field() const;
    [[nodiscard]] QRectF cellBox(std::size_t row, std::uint32_t column) const;
    [[nodiscard]] QRectF boxOf(std::uint32_t step) const;
    [[nodiscard]] std::uint32_t stepAt(QPointF point) const;
    [[nodiscard]] int lineHeight() const;
    void measureNames();
    void drawBackdrop();
    void drawCells(QPainter& painter) const;
    void drawNames(QPainter& painter) const;
    void drawTicks(QPainter& painter) const;

    std::shared_ptr<const StepIndex> steps_;
    std::shared_ptr<const Chart> chart_;
    std::uint32_t position_ = 0;
    QFont smallFont_;
    int namesWidth_ = 0;
    /// All that does not move with the current step.
    QPixmap backdrop_;
};

} // namespace sleuth
