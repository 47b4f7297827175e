#include "ui/heatmap/histogram_view.h"

#include "ui/heatmap/shade_style.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

constexpr std::size_t binCount = 48;
constexpr int widestBars = 240;
constexpr int histogramPadding = 3;

} // namespace

HistogramView::HistogramView() {
    setObjectName("histogram");
    setFixedHeight(2 * fontMetrics().height() + 2 * histogramPadding);
    setToolTip("How many of this run's values have each colour, on a logarithmic axis. Drag over the bars to narrow "
               "the range; double-click to reset it.");
}

void HistogramView::count(const HeatmapRequest& request, const Scale& scale) {
    const auto countAll = [this, request, scale](const std::stop_token&) -> LatestJob::Delivery {
        const Capture* capture = request.run->find(request.report->capture.name);
        return [this, counted = capture ? takeHistogram(capture->value, request.part, scale, binCount) : Histogram()] {
            display(counted);
        };
    };
    job_.start(countAll, [this](const QString&) { clear(); }); // The heatmap tells why.
}

void HistogramView::clear() {
    job_.cancel();
    display({});
}

void HistogramView::display(Histogram histogram) {
    histogram_ = std::move(histogram);
    setAccessibleDescription(histogram_.bins.empty() ? QString() : fromUtf8(describe(histogram_)));
    update();
}

QRect HistogramView::bars() const {
    return {histogramPadding, histogramPadding, std::min(width() * 2 / 5, widestBars), height() - 2 * histogramPadding};
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
    if (histogram_.bins.empty())
        return;
    QPainter painter(this);
    const QRectF box = bars();
    // Grey, against which both ends of either colour bar stand out.
    painter.fillRect(box.adjusted(-histogramPadding, -histogramPadding, histogramPadding, histogramPadding),
                     blend(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.3));
    const double tallest = std::log1p(static_cast<double>(std::ranges::max(histogram_.bins)));
    const double barWidth = box.width() / binCount;
    for (double bin = 0; const std::uint64_t count : histogram_.bins) {
        if (count > 0) {
            const double tall = std::max(2.0, box.height() * std::log1p(static_cast<double>(count)) / tallest);
            painter.fillRect(QRectF(box.left() + bin * barWidth, box.bottom() - tall, barWidth, tall),
                             barColour(histogram_.scale, (bin + 0.5) / binCount));
        }
        ++bin;
    }
    painter.setPen(palette().color(QPalette::Text));
    if (drag_)
        painter.drawRect(QRect(QPoint(drag_->first, 0), QPoint(drag_->second, height() - 2)).normalized());
    painter.drawText(rect().adjusted(bars().right() + 4 * histogramPadding, 0, 0, 0),
                     Qt::AlignVCenter | Qt::TextWordWrap, accessibleDescription());
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
    if (const int x = event->pos().x(); !histogram_.bins.empty() && x <= bars().right() + histogramPadding)
        drag_ = {x, x};
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
    if (drag_)
        drag_->second = std::clamp(event->pos().x(), 0, bars().right() + histogramPadding);
    update();
}

void HistogramView::mouseReleaseEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    const auto drag = std::exchange(drag_, std::nullopt);
    if (!drag || std::abs(drag->second - drag->first) < QApplication::startDragDistance())
        return;
    const auto valueAt = [this](int x) {
        return histogram_.valueAt(std::clamp(static_cast<double>(x - bars().left()) / bars().width(), 0.0, 1.0));
    };
    const double low = valueAt(std::min(drag->first, drag->second));
    const double high = valueAt(std::max(drag->first, drag->second));
    if (low < high && std::isfinite(high - low))
        emit rangeChosen(Scale{Scale::Kind::Linear, low, high});
}

void HistogramView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    emit rangeChosen(std::nullopt);
}

} // namespace sleuth
