#include "ui/cases/check_list.h"

#include "ui/support/plain_text.h"

namespace sleuth {

CheckList::CheckList(const QString& name) {
    setObjectName(name);
    // The style draws a box's outline darker than the window's colour, which no dark theme leaves room for.
    QPalette outlines;
    outlines.setColor(QPalette::Window, QColor(0xbbbbbb));
    setPalette(outlines);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void CheckList::offer(const QString& key, const QString& text, bool ticked) {
    int row = 0;
    while (row < count() && item(row)->data(Qt::UserRole) != key)
        ++row;
    if (row == count()) {
        addItem(key);
        item(row)->setData(Qt::UserRole, key);
        item(row)->setCheckState(Qt::Unchecked);
    }
    if (!text.isEmpty())
        item(row)->setText(text);
    item(row)->setToolTip(plainTip(item(row)->text()));
    if (ticked) {
        item(row)->setCheckState(Qt::Checked);
        scrollToItem(item(row));
    }
}

std::vector<std::string> CheckList::ticked() const {
    std::vector<std::string> keys;
    for (int row = 0; row < count(); ++row)
        if (item(row)->checkState() == Qt::Checked)
            keys.push_back(item(row)->data(Qt::UserRole).toString().toStdString());
    return keys;
}

} // namespace sleuth
