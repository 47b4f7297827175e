#include "ui/prints/pattern_view.h"

#include "ui/support/theme.h"

#include <QPainter>

#include <algorithm>

namespace sleuth {

PatternView::PatternView() {
    setObjectName("sparsePattern");
    setFixedSize(mostCells + 2, mostCells + 2);
    hide();
}

void PatternView::setPattern(std::optional<SparsePattern> pattern) {
    setVisible(pattern.has_value());
    pattern_ = std::move(pattern).value_or(SparsePattern());
    setToolTip(QString("Where values are stored. A mark stands for %1 by %2 elements.")
                   .arg(pattern_.rowsInCell)
                   .arg(pattern_.columnsInCell));
    update();
}

void PatternView::paintEvent(QPaintEvent* /*event*/) {
    if (pattern_.counts.empty())
        return;
    const auto rows = static_cast<int>(pattern_.rows);
    const auto columns = static_cast<int>(pattern_.columns);
    const QSize cell(mostCells / columns, mostCells / rows);
    QPainter painter(this);
    painter.setPen(faintInk(palette()));
    painter.setBrush(palette().base());
    painter.drawRect(QRectF(0.5, 0.5, cell.width() * columns + 1, cell.height() * rows + 1));
    for (int place = 0; place < rows * columns; ++place)
        if (pattern_.counts[static_cast<std::size_t>(place)] > 0)
            painter.fillRect(
                QRect(QPoint(1 + place % columns * cell.width(), 1 + place / columns * cell.height()), cell),
                palette().text());
}

} // namespace sleuth
