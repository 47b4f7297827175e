#include "ui/support/rich_label.h"

#include "core/present/words/line_links.h"
#include "ui/support/plain_text.h"

#include <QRegularExpression>

namespace sleuth {

RichLabel::RichLabel(const QString& name) {
    setObjectName(name);
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    setMinimumWidth(40);
    connect(this, &QLabel::linkActivated, this, [this](const QString& link) {
        const SourceLine at = lines_.at(link.toUInt()); // Whoever hears of it may set other words.
        emit lineChosen(at);
    });
}

void RichLabel::setCase(const Case* found) {
    files_ = found ? userFilesOf(*found) : std::vector<std::string>();
}

void RichLabel::setWords(const QString& words) {
    const std::string bytes = words.toStdString();
    const auto escaped = [&](std::size_t begin, std::size_t end) {
        return fromUtf8(std::string_view(bytes).substr(begin, end - begin)).toHtmlEscaped();
    };
    lines_.clear();
    QString html;
    std::size_t done = 0;
    for (const LineLink& link : findLineLinks(bytes, files_)) {
        html += escaped(done, link.begin) + "<a href='" + QString::number(lines_.size()) + "'>" +
                escaped(link.begin, link.end) + "</a>";
        lines_.push_back(link.at);
        done = link.end;
    }
    html += escaped(done, bytes.size());
    html.replace('\n', "<br>");
    static const QRegularExpression quoted("`([^`]+)`");
    setText(html.replace(quoted, "<span style='font-family:\"" + codeFont().family().toHtmlEscaped() +
                                     "\",monospace'>\\1</span>"));
}

} // namespace sleuth
