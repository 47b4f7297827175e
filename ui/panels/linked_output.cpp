#include "ui/panels/linked_output.h"

#include "ui/support/plain_text.h"

namespace sleuth {

LinkedOutput::LinkedOutput() {
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFont(codeFont());
    setLineWrapMode(NoWrap);
    setMouseTracking(true);
}

void LinkedOutput::setOutput(const QString& text, std::span<const std::string> userFiles) {
    text_ = text.toStdString();
    links_ = findLineLinks(text_, userFiles);
    typeset();
}

void LinkedOutput::typeset() {
    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    QTextCharFormat anchor;
    anchor.setAnchor(true);
    anchor.setFontUnderline(true);
    anchor.setForeground(palette().link());
    std::size_t done = 0;
    for (int number = 0; const LineLink& link : links_) {
        anchor.setAnchorHref(QString::number(number++));
        cursor.insertText(fromUtf8(text_.substr(done, link.begin - done)), {});
        cursor.insertText(fromUtf8(text_.substr(link.begin, link.end - link.begin)), anchor);
        done = link.end;
    }
    cursor.insertText(fromUtf8(text_.substr(done)), {});
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

void LinkedOutput::mouseMoveEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseMoveEvent(event);
    viewport()->setCursor(anchorAt(event->pos()).isEmpty() ? Qt::IBeamCursor : Qt::PointingHandCursor);
}

void LinkedOutput::mouseReleaseEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseReleaseEvent(event);
    const QString anchor = anchorAt(event->pos());
    if (!anchor.isEmpty() && event->button() == Qt::LeftButton && !textCursor().hasSelection())
        emit lineChosen(links_.at(anchor.toUInt()).at);
}

void LinkedOutput::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && !links_.empty())
        typeset();
}

} // namespace sleuth
