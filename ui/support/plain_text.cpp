#include "ui/support/plain_text.h"

#include "core/model/message.h"

#include <QFontDatabase>
#include <QLabel>

namespace sleuth {

QString fromUtf8(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString sentenceFor(const Message& message) {
    return fromUtf8(sentenceOf(message, Audience::Window));
}

QString plainTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString plainMenuText(QString text) {
    return text.replace("&", "&&");
}

QLabel* plainLabel(const QString& objectName) {
    auto* label = new QLabel;
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(40);
    return label;
}

QLabel* heading(const QString& text) {
    QLabel* label = plainLabel({});
    label->setText(text);
    QFont bold;
    bold.setBold(true);
    label->setFont(bold);
    return label;
}

QFont codeFont() {
    // It names no size, so that it follows the application's.
    QFont font;
    font.setFamilies(QFontDatabase::systemFont(QFontDatabase::FixedFont).families());
    font.setStyleHint(QFont::Monospace);
    return font;
}

QString counted(quint64 count, const QString& noun) {
    return QString::number(count) + " " + noun + (count == 1 ? "" : "s");
}

} // namespace sleuth
