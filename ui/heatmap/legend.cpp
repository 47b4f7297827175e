#include "ui/heatmap/legend.h"

#include "core/present/heatmap/colours.h"
#include "ui/support/plain_text.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace sleuth {
namespace {

constexpr int barWidth = 96;
constexpr int space = 5;
constexpr int margin = 8;

/// Wider than it is high, since a square would pass for a check box.
int swatchWidth(int lineHeight) {
    return lineHeight * 7 / 4;
}

} // namespace

Legend::Legend() {
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void Legend::explain(const Heatmap& heatmap, bool againstExpected) {
    using Sample = Entry::Sample;
    entries_.clear();
    if (const auto& picture = heatmap.picture) {
        scale_ = picture->layer().scale.value_or(Scale{});
        if (picture->layer().scale)
            entries_.push_back(
                {Sample::Bar,
                 {},
                 QString::number(scale_.low, 'g', 4),
                 QString::number(scale_.high, 'g', 4) + (scale_.kind == Scale::Kind::Logarithmic ? " (log)" : ""),
                 "The numbers that the colours stand for."});
        for (auto number = static_cast<int>(Shade::NotANumber); number > 0; --number)
            if (const auto shade = static_cast<Shade>(number); picture->uses(shade) && !isStep(shade))
                entries_.push_back(
                    {Sample::Swatch,
                     [this, shade](const QPalette& colours) { return styleOf(shade, scale_, colours); },
                     {},
                     againstExpected && shade == Shade::Same ? "as expected" : styleOf(shade, scale_, palette()).name,
                     fromUtf8(explainShade(shade))});
        if (heatmap.causes && heatmap.causes != picture && !heatmap.causes->layer().marked->empty())
            entries_.push_back({Sample::Outline,
                                {},
                                {},
                                "has a finding",
                                "An outline surrounds the cells that a finding is about. The Cause layer says which."});
    }
    announce();
}

void Legend::list(const std::vector<Swatch>& swatches) {
    entries_.clear();
    for (const Swatch& swatch : swatches)
        entries_.push_back({Entry::Sample::Swatch, swatch, {}, swatch(palette()).name});
    announce();
}

void Legend::announce() {
    QStringList words;
    for (const Entry& entry : entries_)
        words << (entry.before.isEmpty() ? entry.after : entry.before + " to " + entry.after);
    setAccessibleDescription(words.join("; "));
    updateGeometry();
    update();
}

std::vector<QRect> Legend::place(int width) const {
    const int line = fontMetrics().height();
    std::vector<QRect> boxes;
    QPoint next(margin, 0);
    for (const Entry& entry : entries_) {
        const int sample = entry.sample == Entry::Sample::Bar ? barWidth + space : swatchWidth(line);
        const int needed = fontMetrics().horizontalAdvance(entry.before + entry.after) + sample + space + 2;
        if (next.x() > margin && next.x() + needed > width - margin)
            next = {margin, next.y() + line + space};
        boxes.emplace_back(next, QSize(needed, line));
        next.rx() += needed + 2 * margin;
    }
    return boxes;
}

int Legend::heightForWidth(int width) const {
    const std::vector<QRect> boxes = place(width);
    return (boxes.empty() ? fontMetrics().height() : boxes.back().bottom()) + margin;
}

bool Legend::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto& help = static_cast<QHelpEvent&>(*event);
    const std::vector<QRect> boxes = place(width());
    QString tip;
    for (std::size_t index = 0; index < boxes.size(); ++index)
        if (boxes[index].contains(help.pos()))
            tip = entries_[index].tip;
    QToolTip::showText(help.globalPos(), tip.isEmpty() ? tip : plainTip(tip), this);
    return true;
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(palette().color(QPalette::Text));
    const std::vector<QRect> boxes = place(width());
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const Entry& entry = entries_[index];
        QRect sample(boxes[index].topLeft(), QSize(swatchWidth(boxes[index].height()), boxes[index].height()));
        if (entry.sample == Entry::Sample::Bar) {
            painter.drawText(boxes[index], Qt::AlignVCenter, entry.before);
            sample.translate(fontMetrics().horizontalAdvance(entry.before) + space, 0);
            sample.setWidth(barWidth);
            for (int x = 0; x < barWidth; ++x)
                painter.fillRect(sample.x() + x, sample.y(), 1, sample.height(),
                                 barColour(scale_, x / (barWidth - 1.0)));
        } else if (entry.sample == Entry::Sample::Outline) {
            painter.fillRect(sample, styleOf(Shade::Same, scale_, palette()).fill);
            painter.drawRect(sample.adjusted(0, 0, -1, -1));
        } else {
            paintSwatch(painter, sample, entry.swatch(palette()));
        }
        painter.drawText(QRect(QPoint(sample.right() + 1 + space, sample.top()), boxes[index].bottomRight()),
                         Qt::AlignVCenter, entry.after);
    }
}

} // namespace sleuth
