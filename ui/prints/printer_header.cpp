#include "ui/prints/printer_header.h"

#include "ui/support/theme.h"

#include <QPainter>

namespace sleuth {

PrinterHeader::PrinterHeader() : QHeaderView(Qt::Horizontal) {
    setObjectName("overviewPrinters");
}

void PrinterHeader::setPrinters(const QStringList& names) {
    printers_ = names;
    setAccessibleDescription(names.join("; "));
    if (count() > 0)
        headerDataChanged(Qt::Horizontal, 0, count() - 1);
}

QString PrinterHeader::titleOf(int section) const {
    return model()->headerData(section, Qt::Horizontal).toString();
}

QSize PrinterHeader::sectionSizeFromContents(int section) const {
    const QFontMetrics metrics = fontMetrics();
    int longest = 0;
    for (const QString& printer : printers_)
        longest = std::max(longest, metrics.horizontalAdvance(printer));
    return {metrics.horizontalAdvance(titleOf(section)) + 3 * cellMargin,
            longest + cellMargin + (titleOf(section).isEmpty() ? 0 : metrics.height())};
}

void PrinterHeader::paintSection(QPainter* painter, const QRect& box, int section) const {
    painter->save();
    painter->fillRect(box, palette().base());
    QFont bold = font();
    bold.setBold(true);
    painter->setFont(bold);
    painter->setPen(palette().color(QPalette::Text));
    painter->drawText(box, Qt::AlignHCenter | Qt::AlignTop, titleOf(section));
    painter->setFont(font());
    painter->setPen(faintInk(palette()));
    painter->translate(box.left() + cellMargin, box.bottom() - 1);
    painter->rotate(-90);
    const int width = squareWidth(fontMetrics());
    for (int place = 0; place < printers_.size(); ++place)
        painter->drawText(QRect(0, place * width, box.height(), width), Qt::AlignVCenter, printers_[place]);
    painter->restore();
}

} // namespace sleuth
