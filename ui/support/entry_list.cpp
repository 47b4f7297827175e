#include "ui/support/entry_list.h"

#include "ui/support/plain_text.h"
#include "ui/support/text_scale.h"
#include "ui/support/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace sleuth {
namespace {

constexpr int padding = 5;
constexpr int iconSize = 16;
constexpr int longestSentence = 400;
constexpr int isSubentry = Qt::UserRole + 1;
constexpr int wrapping = Qt::TextWordWrap;

/// An item's text is its title, a line break, and its sentence.
class EntryDelegate : public QStyledItemDelegate {
public:
    explicit EntryDelegate(QListWidget* list) : QStyledItemDelegate(list), list_(list) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QRect room(0, 0, list_->viewport()->width() - indent(index) - padding, 0);
        const QString sentence = index.data().toString().section('\n', 1);
        const int text = sentence.isEmpty() ? 0 : option.fontMetrics.boundingRect(room, wrapping, sentence).height();
        return {1, titleHeight(option, index) + text + (index.data(isSubentry).toBool() ? padding : 2 * padding)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        const QColor highlight = list_->palette().color(QPalette::Highlight);
        painter->save();
        if (selected || option.state.testFlag(QStyle::State_MouseOver))
            painter->fillRect(option.rect,
                              blend(list_->palette().color(QPalette::Base), highlight, selected ? 0.25 : 0.08));
        index.data(Qt::DecorationRole)
            .value<QIcon>()
            .paint(painter, option.rect.x() + padding, option.rect.y() + padding, scaled(iconSize), scaled(iconSize));
        const QRect box =
            option.rect.adjusted(indent(index), index.data(isSubentry).toBool() ? padding / 2 : padding, -padding, 0);
        const QString text = index.data().toString();
        painter->setPen(list_->palette().color(QPalette::Text));
        painter->drawText(box.adjusted(0, titleHeight(option, index), 0, 0), wrapping, text.section('\n', 1));
        QFont bold = option.font;
        bold.setBold(true);
        painter->setFont(bold);
        painter->drawText(box, Qt::TextSingleLine,
                          QFontMetrics(bold).elidedText(text.section('\n', 0, 0), list_->textElideMode(), box.width()));
        painter->restore();
    }

private:
    static int indent(const QModelIndex& index) {
        const bool flush = index.data(Qt::DecorationRole).value<QIcon>().isNull() && !index.data(isSubentry).toBool();
        return flush ? 2 * padding : scaled(iconSize) + 2 * padding + 2;
    }

    static int titleHeight(const QStyleOptionViewItem& option, const QModelIndex& index) {
        return index.data(isSubentry).toBool() ? 0 : option.fontMetrics.height();
    }

    QListWidget* list_;
};

} // namespace

EntryList::EntryList(const QString& name) {
    setObjectName(name);
    setItemDelegate(new EntryDelegate(this));
    setResizeMode(Adjust);
    setWordWrap(true);
    setTextElideMode(Qt::ElideMiddle);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
}

QListWidgetItem* EntryList::addEntry(const QString& title, const QString& sentence, const QIcon& icon) {
    const QString shown = sentence.size() > longestSentence ? sentence.left(longestSentence) + "…" : sentence;
    auto* item = new QListWidgetItem(icon, title.simplified() + "\n" + shown, this);
    item->setToolTip(plainTip(title + "\n" + sentence));
    return item;
}

QListWidgetItem* EntryList::addSubentry(const QString& text) {
    QListWidgetItem* item = addEntry({}, text);
    item->setData(isSubentry, true);
    item->setToolTip(plainTip(text));
    return item;
}

void EntryList::setPlaceholder(const QString& text) {
    placeholder_ = text;
    viewport()->update();
}

void EntryList::paintEvent(QPaintEvent* event) {
    QListWidget::paintEvent(event);
    if (count() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(faintInk(palette()));
    painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | wrapping, placeholder_);
}

} // namespace sleuth
