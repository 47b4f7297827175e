#include "ui/prints/key_row.h"

#include <QPainter>

namespace sleuth {
namespace {

constexpr int sampleWidth = 22;
constexpr int gap = 5;

} // namespace

KeyRow::KeyRow(const QString& name) {
    setObjectName(name);
}

void KeyRow::setEntries(std::vector<Entry> entries) {
    entries_ = std::move(entries);
    QStringList meanings;
    for (const Entry& entry : entries_)
        meanings << entry.meaning;
    setAccessibleDescription(meanings.join("; "));
    fitHeight();
    update();
}

std::vector<QRectF> KeyRow::arrange() const {
    std::vector<QRectF> samples;
    QPointF next(2, 2);
    for (const Entry& entry : entries_) {
        const int length = sampleWidth + gap + fontMetrics().horizontalAdvance(entry.meaning);
        if (next.x() > 2 && next.x() + length > width())
            next = {2, next.y() + fontMetrics().height() + gap};
        samples.emplace_back(next, QSizeF(sampleWidth, fontMetrics().height()));
        next.rx() += length + 3 * gap;
    }
    return samples;
}

void KeyRow::fitHeight() {
    setFixedHeight(entries_.empty() ? 0 : qRound(arrange().back().bottom()) + 2);
}

void KeyRow::resizeEvent(QResizeEvent* /*event*/) {
    fitHeight();
}

void KeyRow::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const std::vector<QRectF> samples = arrange();
    for (std::size_t entry = 0; entry < entries_.size(); ++entry) {
        painter.fillRect(samples[entry], palette().base());
        entries_[entry].paint(painter, samples[entry], palette());
        painter.setPen(palette().windowText().color());
        painter.drawText(samples[entry].topRight() + QPointF(gap, fontMetrics().ascent()), entries_[entry].meaning);
    }
}

} // namespace sleuth
