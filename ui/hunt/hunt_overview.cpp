#include "ui/hunt/hunt_overview.h"

#include "ui/hunt/hunt_model.h"
#include "ui/hunt/mark_style.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTableView>

namespace sleuth {
namespace {

constexpr int mapWidth = 105;
constexpr int margin = 4;

} // namespace

HuntOverview::HuntOverview(const HuntModel& cells, QTableView& table) : cells_(cells), table_(table) {
    setObjectName("huntOverview");
    setToolTip("Every row at once; a pixel shows its worst cell. Click to go there.");
    setFixedWidth(mapWidth + 2 * margin);
    const auto redraw = [this] { update(); };
    connect(&cells, &HuntModel::dataChanged, this, redraw);
    connect(&cells, &HuntModel::modelReset, this, redraw);
    connect(table.verticalScrollBar(), &QScrollBar::valueChanged, this, redraw);
    connect(table.verticalScrollBar(), &QScrollBar::rangeChanged, this, redraw);
}

QRect HuntOverview::mapArea() const {
    return {margin, margin, mapWidth, std::min(height() - 2 * margin, table_.verticalHeader()->length())};
}

void HuntOverview::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().color(QPalette::Base));
    const QRect area = mapArea();
    if (area.isEmpty())
        return;
    std::vector<QColor> fills;
    for (int mark = 0; mark <= static_cast<int>(HuntMark::Uninitialized); ++mark)
        fills.push_back(styleOf(static_cast<HuntMark>(mark), palette()).fill);

    // The frame goes first, so that it covers no finding.
    const int rows = cells_.rowCount();
    if (const int last = table_.rowAt(table_.viewport()->height() - 1); table_.verticalScrollBar()->maximum() > 0) {
        const int top = area.height() * table_.rowAt(0) / rows;
        const int bottom = area.height() * (last < 0 ? rows : last + 1) / rows;
        painter.fillRect(0, top, width(), bottom - top + 2 * margin, palette().color(QPalette::Highlight));
    }
    const int columns = cells_.columnCount();
    for (int column = 0; column < columns; ++column) {
        const int left = area.width() * column / columns;
        const int columnWidth = std::max(area.width() * (column + 1) / columns - left, 1);
        for (int y = area.top();
             const HuntMark mark : cells_.view()->grid.squeeze(cells_.rows(), static_cast<std::size_t>(column),
                                                               static_cast<std::size_t>(area.height())))
            painter.fillRect(area.left() + left, y++, columnWidth, 1, fills[static_cast<std::size_t>(mark)]);
    }
}

void HuntOverview::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void HuntOverview::mouseMoveEvent(QMouseEvent* event) {
    const QRect area = mapArea();
    if (area.isEmpty())
        return;
    const int row = (event->pos().y() - area.top()) * cells_.rowCount() / area.height();
    table_.scrollTo(cells_.index(std::clamp(row, 0, cells_.rowCount() - 1), std::max(table_.columnAt(0), 0)),
                    QTableView::PositionAtCenter);
}

} // namespace sleuth
