#include "ui/prints/print_text.h"

#include "ui/prints/loss_style.h"
#include "ui/support/plain_text.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include <algorithm>

namespace sleuth {

PrintText::PrintText(std::shared_ptr<const PrintSheet> sheet, const JudgedPrint& column)
    : sheet_(std::move(sheet)), column_(column) {
    setObjectName("print " + fromUtf8(column.print.printer));
    setAccessibleName(fromUtf8(headingOf(column.print)));
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(codeFont());
    setLineWrapMode(NoWrap);
    // One character a byte, since the marks count bytes.
    setPlainText(QString::fromLatin1(column.print.text.data(), std::ssize(column.print.text)));
    for (const LossMark& mark : column.losses.marks)
        if (std::cmp_less(mark.span.end, document()->characterCount()))
            inTextOrder_.push_back(&mark);
    std::sort(inTextOrder_.begin(), inTextOrder_.end(),
              [](const LossMark* left, const LossMark* right) { return left->span.begin < right->span.begin; });

    connect(this, &QPlainTextEdit::cursorPositionChanged, this, [this] {
        const LossMark* mark = markAt(textCursor().position());
        if (mark && mark->element && !textCursor().hasSelection())
            emit picked(*mark->element);
    });
}

PrintText::Marks::const_iterator PrintText::markFrom(int position) const {
    return std::ranges::lower_bound(inTextOrder_, static_cast<std::size_t>(position), {},
                                    [](const LossMark* mark) { return mark->span.end; });
}

const LossMark* PrintText::markAt(int position) const {
    const auto mark = markFrom(position);
    return mark != inTextOrder_.end() && std::cmp_less_equal((*mark)->span.begin, position) ? *mark : nullptr;
}

const LossMark* PrintText::markOf(std::optional<std::uint64_t> element) const {
    const auto mark = std::ranges::find(inTextOrder_, element, &LossMark::element);
    return element && mark != inTextOrder_.end() ? *mark : nullptr;
}

QRectF PrintText::areaOf(const LossMark& mark) const {
    QTextCursor cursor(document());
    cursor.setPosition(static_cast<int>(mark.span.begin));
    const QRectF begin = cursorRect(cursor);
    cursor.setPosition(static_cast<int>(mark.span.end));
    return {begin.left(), begin.top(), cursorRect(cursor).left() - begin.left(), begin.height()};
}

QRectF PrintText::areaOf(std::uint64_t element) const {
    const LossMark* mark = markOf(element);
    return mark ? areaOf(*mark) : QRectF();
}

int PrintText::lineOf(const LossMark& mark) const {
    return document()->findBlock(static_cast<int>(mark.span.begin)).blockNumber();
}

std::optional<Loss> PrintText::showPicked(std::optional<std::uint64_t> element) {
    picked_ = markOf(element);
    viewport()->update();
    if (!picked_) {
        const auto hidden = column_.losses.groups.find(Loss::Hidden);
        const bool isHidden =
            element && hidden != column_.losses.groups.end() && hidden->second.elements.contains(*element);
        return isHidden ? std::optional(Loss::Hidden) : std::nullopt;
    }
    QScrollBar& down = *verticalScrollBar();
    if (const int line = lineOf(*picked_); line < down.value() || line >= down.value() + down.pageStep())
        down.setValue(line - down.pageStep() / 2);
    if (const QRectF area = areaOf(*picked_); area.left() < 0 || area.right() > viewport()->width())
        horizontalScrollBar()->setValue(horizontalScrollBar()->value() + qRound(area.center().x()) -
                                        viewport()->width() / 2);
    return picked_->loss;
}

std::uint64_t PrintText::firstInView() const {
    const auto mark = markFrom(document()->findBlockByNumber(verticalScrollBar()->value()).position());
    return verticalScrollBar()->value() == 0 ? 0 : mark == inTextOrder_.end() ? UINT64_MAX : (*mark)->stored;
}

void PrintText::scrollToStored(std::uint64_t stored) {
    const std::vector<LossMark>& marks = column_.losses.marks;
    const auto mark = std::ranges::lower_bound(marks, stored, {}, &LossMark::stored);
    verticalScrollBar()->setValue(stored == 0           ? 0
                                  : mark == marks.end() ? verticalScrollBar()->maximum()
                                                        : lineOf(*mark));
}

void PrintText::paintEvent(QPaintEvent* event) {
    {
        QPainter painter(viewport());
        for (auto mark = markFrom(firstVisibleBlock().position()); mark != inTextOrder_.end(); ++mark) {
            const QRectF area = areaOf(**mark);
            if (area.top() > viewport()->height())
                break;
            paintLoss(painter, area, (*mark)->loss, palette());
            if (const auto element = (*mark)->element; element && sheet_->differing.contains(*element))
                paintDiffering(painter, area, palette());
        }
        if (picked_) {
            painter.setPen(QPen(palette().highlight(), 2));
            painter.drawRect(areaOf(*picked_).adjusted(-2, 0, 2, 0));
        }
    }
    QPlainTextEdit::paintEvent(event);
}

bool PrintText::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QPlainTextEdit::viewportEvent(event);
    const auto& help = static_cast<const QHelpEvent&>(*event);
    const LossMark* mark = markAt(cursorForPosition(help.pos()).position());
    if (mark && mark->element) {
        const std::string truth = ElementReader({.values = sheet_->value.values}).textAt(mark->stored);
        QToolTip::showText(help.globalPos(), plainTip(fromUtf8(indexText(sheet_->value.shape, *mark->element) + " is " +
                                                               truth + ": " + std::string(describe(mark->loss)))));
    } else {
        QToolTip::hideText();
    }
    return true;
}

} // namespace sleuth
