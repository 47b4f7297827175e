#include "ui/timeline/chart_view.h"

#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

constexpr std::size_t mostRowsWithRoom = 12;
constexpr double chartPadding = 6;
/// So that one marked step among a million can be seen and hit.
constexpr double narrowestMark = 3;
constexpr auto tickTitle = "iteration";

} // namespace

ChartView::ChartView() {
    setObjectName("timelineChart");
    setAccessibleName("Timeline");
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    measureNames();
}

void ChartView::setChart(std::shared_ptr<const StepIndex> steps, std::shared_ptr<const Chart> chart) {
    steps_ = std::move(steps);
    chart_ = std::move(chart);
    position_ = 0;
    measureNames();
}

void ChartView::setPosition(std::uint32_t step) {
    position_ = step;
    update();
}

void ChartView::measureNames() {
    smallFont_ = font();
    smallFont_.setPointSizeF(font().pointSizeF() * 0.85);
    QFont bold = smallFont_;
    bold.setBold(true);
    const QFontMetrics metrics(bold);
    namesWidth_ = metrics.horizontalAdvance(tickTitle);
    if (chart_)
        for (const Chart::Row& row : chart_->rows)
            namesWidth_ = std::max(namesWidth_, metrics.horizontalAdvance(fromUtf8(row.name)));
    namesWidth_ = std::min(namesWidth_, 28 * metrics.averageCharWidth());
    backdrop_ = {};
    updateGeometry();
    update();
}

int ChartView::lineHeight() const {
    return QFontMetrics(smallFont_).height();
}

QSize ChartView::sizeHint() const {
    const std::size_t rows = chart_ ? std::min(chart_->rows.size(), mostRowsWithRoom) : 1;
    return {400, static_cast<int>(rows + 1) * lineHeight() + 2};
}

QSize ChartView::minimumSizeHint() const {
    return {200, 2 * lineHeight()};
}

QRectF ChartView::field() const {
    return QRectF(rect()).adjusted(namesWidth_ + 2 * chartPadding, lineHeight(), -chartPadding, -2);
}

QRectF ChartView::cellBox(std::size_t row, std::uint32_t column) const {
    const QRectF all = field();
    const double width = all.width() / chart_->columns;
    const double height = all.height() / static_cast<double>(chart_->rows.size());
    const QPointF corner(std::round(all.left() + column * width),
                         std::round(all.top() + static_cast<double>(row) * height));
    const QPointF opposite(std::round(all.left() + (column + 1) * width) - (width >= 6 ? 1 : 0),
                           std::round(all.top() + static_cast<double>(row + 1) * height) - (height >= 5 ? 1 : 0));
    return {corner, opposite};
}

QRectF ChartView::boxOf(std::uint32_t step) const {
    return cellBox(chart_->rowOfLabel[(*steps_)[step].label], chart_->columnOf(step));
}

QPoint ChartView::pointOf(std::uint32_t step) const {
    return boxOf(step).center().toPoint();
}

std::uint32_t ChartView::stepAt(QPointF point) const {
    const QRectF all = field();
    const auto part = [](double fraction, std::size_t count) {
        const auto parts = static_cast<double>(count);
        return static_cast<std::uint32_t>(std::clamp(fraction * parts, 0.0, parts - 1));
    };
    return chart_->stepNear(part((point.y() - all.top()) / all.height(), chart_->rows.size()),
                            part((point.x() - all.left()) / all.width(), chart_->columns),
                            part(narrowestMark / all.width(), chart_->columns));
}

void ChartView::drawCells(QPainter& painter) const {
    const QColor base = palette().color(QPalette::Base);
    const QColor quiet = blend(base, palette().color(QPalette::Text), 0.2);
    // Marked cells come last, so that no neighbour covers them.
    for (const bool marked : {false, true}) {
        for (std::size_t row = 0; row < chart_->rows.size(); ++row) {
            for (std::uint32_t column = 0; column < chart_->columns; ++column) {
                const Chart::Cell& cell = chart_->rows[row].cells[column];
                if (cell.steps == 0 || (cell.marked > 0) != marked)
                    continue;
                QRectF box = cellBox(row, column);
                box.setWidth(std::max(box.width(), marked ? narrowestMark : 1));
                box.setHeight(std::max(box.height(), 1.0));
                painter.fillRect(
                    box, marked ? blend(base, steps_->story().colour(), 0.5 + 0.5 * cell.marked / cell.steps) : quiet);
            }
        }
    }
}

void ChartView::drawNames(QPainter& painter) const {
    const auto boxOfName = [this](std::size_t row) {
        return QRectF(chartPadding, cellBox(row, 0).center().y() - lineHeight() / 2.0, namesWidth_, lineHeight());
    };
    const auto draw = [&](std::size_t row, bool isSource) {
        QFont chosen = smallFont_;
        chosen.setBold(isSource);
        painter.setFont(chosen);
        painter.setPen(isSource ? palette().color(QPalette::Text) : faintInk(palette()));
        painter.drawText(
            boxOfName(row), Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
            painter.fontMetrics().elidedText(fromUtf8(chart_->rows[row].name), Qt::ElideLeft, namesWidth_ + 1));
    };
    const std::size_t ofSource = chart_->rowOfLabel[(*steps_)[steps_->timeline().source].label];
    const auto overlap = [&](std::size_t one, std::size_t other) {
        return std::abs(boxOfName(one).top() - boxOfName(other).top()) < 0.8 * lineHeight();
    };
    draw(ofSource, true);
    for (std::size_t row = 0, last = ofSource; row < chart_->rows.size(); ++row)
        if (!overlap(row, ofSource) && !overlap(row, last) && boxOfName(row).bottom() <= height() + 1)
            draw(last = row, false);
}

void ChartView::drawTicks(QPainter& painter) const {
    painter.setFont(smallFont_);
    painter.setPen(faintInk(palette()));
    painter.drawText(QRectF(chartPadding, 0, namesWidth_, lineHeight()), Qt::AlignRight | Qt::AlignVCenter,
                     chart_->ticks.empty() ? "time →" : tickTitle);
    double free = 0;
    for (const Chart::Tick& tick : chart_->ticks) {
        const double left = cellBox(0, tick.column).left();
        const QString number = QString::number(tick.iteration);
        const double right = left + 3 + painter.fontMetrics().horizontalAdvance(number);
        if (left < free || right > width())
            continue;
        painter.drawLine(QPointF(left, 2), QPointF(left, lineHeight() - 1));
        painter.drawText(QRectF(left + 3, 0, right - left, lineHeight()), Qt::AlignVCenter, number);
        free = right + lineHeight();
    }
}

void ChartView::drawBackdrop() {
    backdrop_ = QPixmap(size() * devicePixelRatioF());
    backdrop_.setDevicePixelRatio(devicePixelRatioF());
    backdrop_.fill(palette().color(QPalette::Base));
    QPainter painter(&backdrop_);
    drawCells(painter);
    drawNames(painter);
    drawTicks(painter);
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
    if (!chart_)
        return;
    if (backdrop_.size() != size() * devicePixelRatioF())
        drawBackdrop();
    QPainter painter(this);
    painter.drawPixmap(0, 0, backdrop_);
    const QRectF current = boxOf(position_);
    painter.setPen(QPen(palette().color(QPalette::Text), 1));
    painter.drawLine(QPointF(current.center().x(), field().top()), QPointF(current.center().x(), field().bottom()));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().color(QPalette::Text), 1.5));
    painter.drawRect(current.adjusted(-1, -1, 1, 1));
    const double radius = 0.4 * lineHeight();
    painter.setBrush(QColor(steps_->story().colour()));
    painter.drawEllipse(boxOf(steps_->timeline().source).center(), radius, radius);
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    if (chart_ && event->button() == Qt::LeftButton)
        emit picked(stepAt(event->position()));
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    if (chart_ && event->buttons().testFlag(Qt::LeftButton) && stepAt(event->position()) != position_)
        emit picked(stepAt(event->position()));
}

bool ChartView::event(QEvent* event) {
    if (event->type() == QEvent::FontChange || event->type() == QEvent::PaletteChange)
        measureNames();
    if (event->type() != QEvent::ToolTip || !chart_)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::uint32_t step = stepAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       plainTip(fromUtf8(steps_->describeStep(step)).remove('`') + "\nColour marks the steps that " +
                                steps_->story().markedVerb(true) +
                                ", and the dot where that begins. Click to see a step."),
                       this);
    return true;
}

} // namespace sleuth
