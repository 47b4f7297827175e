#include "ui/element/bits_view.h"

#include "ui/heatmap/shade_style.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QPainter>

namespace sleuth {
namespace {

constexpr int fieldGap = 6;
/// Strings and records can be of any length.
constexpr std::size_t mostBytes = 16;

} // namespace

BitsView::BitsView() {
    setObjectName("bits");
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void BitsView::setElement(Element element) {
    element_ = std::move(element);
    if (element_.bytes.size() > mostBytes)
        element_.bytes.clear();
    QString words;
    for (const Box& box : place(width()))
        words += (box.label.isEmpty() ? "" : " " + box.label + " ") + QString::number(bitAt(element_.bytes, box.bit));
    setAccessibleDescription(words.trimmed());
    updateGeometry();
    update();
}

std::vector<BitsView::Box> BitsView::place(int width) const {
    std::vector<Box> boxes;
    if (element_.bytes.empty())
        return boxes;
    const int line = fontMetrics().height();
    const QSize size(fontMetrics().horizontalAdvance('0') + 3, line + 2);
    QPoint next(0, line);
    bool labelled = true;
    const auto newRow = [&] { next = {0, next.y() + size.height() + 2 + (labelled ? line : 0)}; };
    for (const BitField& field : bitFields(element_.dtype)) {
        const QString label = fromUtf8(field.name);
        const int labelWidth = fontMetrics().horizontalAdvance(label);
        labelled = true;
        if (next.x() > 0 && (next.x() + labelWidth > width || field.name == "imaginary sign"))
            newRow();
        const int labelEnd = next.x() + labelWidth;
        const int top = next.y();
        // Only a mantissa or a value wraps, and no field follows one on its row.
        labelled = false;
        for (std::size_t done = 0; done < field.count; ++done) {
            if (next.x() > 0 && next.x() + size.width() > width)
                newRow();
            boxes.push_back({{next, size}, field.lowest + field.count - 1 - done, done == 0 ? label : QString()});
            next.rx() += size.width();
        }
        next.rx() = (next.y() == top ? std::max(next.x(), labelEnd) : width) + fieldGap;
    }
    return boxes;
}

int BitsView::heightForWidth(int width) const {
    const std::vector<Box> boxes = place(width);
    return boxes.empty() ? 0 : boxes.back().rect.bottom() + 2;
}

void BitsView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const ShadeStyle differing = styleOf(Shade::Differs, {}, palette());
    const bool comparable = element_.reference.size() == element_.bytes.size();
    for (const Box& box : place(width())) {
        painter.setFont(font());
        painter.setPen(faintInk(palette()));
        painter.drawText(box.rect.left(), box.rect.top() - fontMetrics().descent(), box.label);
        const bool bit = bitAt(element_.bytes, box.bit);
        const bool differs = comparable && bit != bitAt(element_.reference, box.bit);
        painter.fillRect(box.rect.adjusted(0, 0, -1, 0), differs ? differing.fill : palette().color(QPalette::Base));
        QFont digit = font();
        if (element_.undefined.size() == element_.bytes.size() && bitAt(element_.undefined, box.bit)) {
            painter.fillRect(box.rect.adjusted(0, 0, -1, 3 - box.rect.height()),
                             styleOf(Shade::Undefined, {}, palette()).fill);
        }
        digit.setUnderline(differs);
        painter.setFont(digit);
        painter.setPen(differs ? differing.ink : palette().color(QPalette::Text));
        painter.drawText(box.rect.adjusted(0, 0, -1, 0), Qt::AlignCenter, QString::number(bit));
    }
}

} // namespace sleuth
