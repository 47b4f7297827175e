#pragma once

#include <QWidget>

class QTableView;

namespace sleuth {

class HuntModel;

/// All rows of the table at once, with a frame around those in sight. Clicking or dragging scrolls there.
class HuntOverview : public QWidget {
public:
    HuntOverview(const HuntModel& cells, QTableView& table);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    /// A few rows are no taller here than in the table.
    [[nodiscard]] QRect mapArea() const;

    const HuntModel& cells_;
    QTableView& table_;
};

} // namespace sleuth
