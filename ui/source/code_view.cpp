#include "ui/source/code_view.h"

#include "core/present/words/indentation.h"
#include "ui/source/highlighter.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QPainter>
#include <QRegularExpression>
#include <QTextBlock>

namespace sleuth {
namespace {

constexpr QRgb guiltyColour = 0xe0700a;
constexpr int gutterPadding = 4;

} // namespace

CodeView::CodeView(const QString& name, QTextDocument* document) : gutter_(new QWidget(this)) {
    setObjectName(name);
    if (document)
        setDocument(document);
    setFont(codeFont());
    setAcceptDrops(false); // A dropped file is for the window to open.
    highlighter_ = new Highlighter(this);
    highlighter_->setDocument(this->document());
    gutter_->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeView::placeGutter);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
    restyle();
}

void CodeView::setLanguageOf(const QString& path) {
    static const QRegularExpression native(R"(\.(c|cc|cpp|cxx|cu|h|hpp)$)");
    python_ = !path.contains(native);
    highlighter_->setStyle(python_, isDark(palette()));
}

void CodeView::setMarks(std::vector<Place> marks) {
    marks_ = std::move(marks);
    std::erase_if(marks_, [this](const Place& mark) { return mark.at.line > blockCount(); });
    restyle();
}

QColor CodeView::colourOf(const Place& mark) const {
    return blend(palette().color(QPalette::Base), mark.guilty ? guiltyColour : palette().color(QPalette::Highlight),
                 mark.guilty ? 0.3 : 0.16);
}

void CodeView::restyle() {
    highlighter_->setStyle(python_, isDark(palette()));
    QList<QTextEdit::ExtraSelection> bands;
    for (const Place& mark : marks_) {
        QTextEdit::ExtraSelection band{QTextCursor(document()->findBlockByNumber(mark.at.line - 1))};
        band.format.setBackground(colourOf(mark));
        band.format.setProperty(QTextFormat::FullWidthSelection, true);
        // To the next line's start, which fills the last row of a wrapped line too.
        band.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        band.cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
        bands.prepend(band);
    }
    setExtraSelections(bands);
    gutter_->update();
}

void CodeView::goToLine(int line) {
    if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid()) {
        setTextCursor(QTextCursor(block));
        centerCursor();
    }
}

void CodeView::placeGutter() {
    const int width =
        fontMetrics().horizontalAdvance("▶" + QString::number(std::max(blockCount(), 10))) + 2 * gutterPadding;
    setViewportMargins(width, 0, 0, 0);
    gutter_->setGeometry(QRect(contentsRect().topLeft(), QSize(width, contentsRect().height())));
}

void CodeView::paintGutter() {
    QPainter painter(gutter_);
    painter.fillRect(gutter_->rect(), palette().color(QPalette::AlternateBase));
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF bounds = blockBoundingGeometry(block).translated(contentOffset());
        if (bounds.top() > gutter_->height())
            break;
        const int line = block.blockNumber() + 1;
        const auto mark = std::ranges::find(marks_, line, [](const Place& place) { return place.at.line; });
        const QRectF box(gutterPadding, bounds.top(), gutter_->width() - 2 * gutterPadding, bounds.height());
        painter.setPen(mark == marks_.end() ? faintInk(palette()) : palette().color(QPalette::Text));
        painter.drawText(box, Qt::AlignRight, QString::number(line));
        if (mark != marks_.end())
            painter.drawText(box, Qt::AlignLeft, mark->guilty ? "▶" : "▷");
    }
}

bool CodeView::eventFilter(QObject* watched, QEvent* event) {
    if (watched != gutter_ || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    paintGutter();
    return true;
}

void CodeView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

void CodeView::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && highlighter_)
        restyle();
    if (event->type() == QEvent::FontChange)
        placeGutter();
}

void CodeView::shiftLines(bool outwards) {
    QTextCursor cursor = textCursor();
    const QTextBlock last = document()->findBlock(std::max(cursor.selectionStart(), cursor.selectionEnd() - 1));
    cursor.beginEditBlock();
    for (QTextBlock block = document()->findBlock(cursor.selectionStart()); block != last.next();
         block = block.next()) {
        const QString text = block.text();
        const QString step = fromUtf8(indentStepOf(text.toStdString()));
        QTextCursor start(block);
        if (!outwards && !text.isEmpty())
            start.insertText(step);
        for (qsizetype at = 0; outwards && at < std::min(step.size(), text.size()) && text[at] == step[at]; ++at)
            start.deleteChar();
    }
    cursor.endEditBlock();
}

void CodeView::keyPressEvent(QKeyEvent* event) {
    if (isReadOnly())
        return QPlainTextEdit::keyPressEvent(event);
    const QTextCursor cursor = textCursor();
    const QString before = cursor.block().text().left(cursor.positionInBlock());
    const bool isInIndent = !cursor.hasSelection() && !before.isEmpty() && before.trimmed().isEmpty();
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter)
        insertPlainText("\n" + fromUtf8(indentAfter(before.toStdString(), python_)));
    else if (key == Qt::Key_Tab && !cursor.hasSelection())
        insertPlainText(fromUtf8(indentStepOf(before.toStdString())));
    else if (key == Qt::Key_Tab || key == Qt::Key_Backtab || (key == Qt::Key_Backspace && isInIndent))
        shiftLines(key != Qt::Key_Tab);
    else
        return QPlainTextEdit::keyPressEvent(event);
    ensureCursorVisible();
}

} // namespace sleuth
