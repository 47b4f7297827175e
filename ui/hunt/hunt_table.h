#pragma once

#include <QTableView>

namespace sleuth {

class HuntModel;

/// Draws the model's cells, and keeps the user's place when rows come and go.
class HuntTable : public QTableView {
    Q_OBJECT
public:
    explicit HuntTable(HuntModel& cells);

Q_SIGNALS:
    /// Invalid when the pointer leaves the cells. Not when keys scroll them under it, which `entered` would tell.
    void hovered(const QModelIndex& index);

protected:
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void goToFinding(bool backwards);

    HuntModel& cells_;
    /// While the model is being reset.
    QString currentOperator_;
    QString currentDtype_;
};

} // namespace sleuth
