#include "ui/lessons/step_page.h"

#include "core/base/files.h"
#include "core/lessons/heap_story.h"
#include "core/lessons/page.h"
#include "core/present/exports/escape.h"
#include "ui/lessons/lesson_attempt.h"
#include "ui/state/current_case.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QPalette>
#include <QUrl>

#include <algorithm>

namespace sleuth {
namespace {

constexpr QRgb goodColour = 0x0072b2;
constexpr QRgb badColour = 0xc85200;
constexpr QRgb plainColour = 0x7a808a;
constexpr int mostResults = 8;
constexpr std::size_t longestSentence = 400;

QString box(const QString& html, QRgb tint, const QPalette& palette) {
    return QString("<table class='box' width='100%' cellspacing='0' cellpadding='7' bgcolor='%1'><tr><td>")
               .arg(blend(palette.color(QPalette::Base), tint, 0.16).name()) +
           html + "</td></tr></table>";
}

QString phrase(const std::string& markdown) {
    return fromUtf8(phraseHtml(markdown));
}

QString linkTo(const std::string& capture, const QString& html) {
    return "<a href='show:" + QString::fromLatin1(QUrl::toPercentEncoding(fromUtf8(capture))) + "'>" + html + "</a>";
}

QString choicesHtml(const LessonAttempt& attempt, const QPalette& palette) {
    QString html;
    const auto& choices = attempt.lesson().choices;
    for (std::size_t index = 0; index < choices.size(); ++index) {
        const bool chosen = attempt.workbook().prediction() == index;
        const QString link = QString("<a class='choice' href='choice:%1'>").arg(index);
        html += box("<table cellspacing='0' cellpadding='0'><tr><td width='22'>" + link + (chosen ? "◉" : "○") +
                        "</a>" + "</td><td>" + link + phrase(choices[index].text) + "</a></td></tr></table>",
                    chosen ? goodColour : plainColour, palette);
    }
    return html;
}

QString replyHtml(const LessonAttempt& attempt, const QPalette& palette) {
    const auto prediction = attempt.workbook().prediction();
    if (!prediction)
        return {};
    const auto& choices = attempt.lesson().choices;
    const LessonText::Choice& chosen = choices.at(*prediction);
    QString html = "You predicted: <i>" + phrase(chosen.text) + "</i><br><b>" +
                   (chosen.right ? "Right." : "Not quite.") + "</b> " + phrase(chosen.reply);
    if (!chosen.right)
        html +=
            "<br>The answer: <i>" + phrase(std::ranges::find(choices, true, &LessonText::Choice::right)->text) + "</i>";
    return box(html, chosen.right ? goodColour : plainColour, palette);
}

QString helpHtml(const Lesson& lesson, Help help, const PageSetting& setting) {
    const bool hasHint = !lesson.hint.empty();
    if (hasHint && help == Help::None)
        return "<p><a href='help:'>Show a hint</a></p>";
    const QString hint = hasHint ? "<h3>Hint</h3>" + fromUtf8(pageHtml(lesson.hint, setting)) : QString();
    if (help != (hasHint ? Help::Solution : Help::Hint))
        return hint + "<p><a href='help:'>Show a solution</a></p>";
    return hint + "<h3>A solution</h3><pre>" + fromUtf8(escapeMarkup(readFile(lesson.solution))) + "</pre>";
}

} // namespace

QString captionOf(const Lesson& lesson) {
    const QString name = fromUtf8(lesson.name);
    const QString number = name.section('-', 0, 0);
    if (lesson.teaches.empty())
        return "Lesson " + name;
    return "Lesson " + (number.toInt() > 0 ? number : name) + " · " + fromUtf8(lesson.teaches);
}

QString stepHtml(const LessonAttempt& attempt, LessonStep step, Help help, const QPalette& palette) {
    const Lesson& lesson = attempt.lesson();
    const PageSetting setting{drawHeap(attempt.found() ? tellHeapStory(*attempt.found()) : HeapStory()), true};
    const auto page = [&](const std::string& markdown) {
        return fromUtf8(pageHtml(markdown, setting)).replace("<table>", "<table cellpadding='4'>");
    };
    switch (step) {
    case LessonStep::Predict:
        return page(lesson.introduction) + "<h3>Predict</h3>" + page(lesson.question) + choicesHtml(attempt, palette);
    case LessonStep::See:
        return replyHtml(attempt, palette) +
               (attempt.edited() ? "<p><i>This page is about the script as it was. You have edited it; Start over, "
                                   "in the Lessons menu, brings it back.</i></p>"
                                 : "") +
               page(lesson.see);
    case LessonStep::Fix:
        return page(lesson.fix) + helpHtml(lesson, help, setting);
    case LessonStep::Remember:
        break;
    }
    return page(lesson.remember);
}

QString stepStyleSheet(const QPalette& palette) {
    return QString("p { margin-top: 7px; margin-bottom: 7px; line-height: 112%; }"
                   "h3 { margin-top: 12px; margin-bottom: 0; font-size: medium; }"
                   "li { margin-bottom: 3px; }"
                   "code, pre { font-family: '%1'; }"
                   "code { background-color: %4; }"
                   "table.heap { margin-bottom: 5px; }"
                   "pre { white-space: pre-wrap; font-size: small; }"
                   "a { color: %2; }"
                   "a.choice { color: %3; text-decoration: none; }"
                   "table.box { margin-top: 4px; }"
                   "th { text-align: left; }"
                   "p.heapstep { margin-top: 4px; margin-bottom: 1px; line-height: 100%; }"
                   "p.heapkey { margin-top: 4px; line-height: 100%; }")
        .arg(codeFont().family(), palette.color(QPalette::Link).name(), palette.color(QPalette::Text).name(),
             blend(palette.color(QPalette::Base), palette.color(QPalette::Text), 0.1).name());
}

QString gradeHtml(const LessonAttempt& attempt, const QPalette& palette) {
    const std::optional<Grade> given = attempt.grade();
    QString html;
    if (attempt.busy()) {
        const bool underValgrind = attempt.found() && attempt.current().investigator.running();
        html = box(underValgrind ? "Running under Valgrind…" : "Running…", plainColour, palette);
    } else if (given) {
        const bool solved = given->kind == Grade::Kind::Solved;
        const bool unjudged = given->kind == Grade::Kind::Unjudged;
        html = QString("<b>%1 %2.</b> ")
                   .arg(solved     ? "✓"
                        : unjudged ? "?"
                                   : "✗",
                        fromUtf8(titleOf(given->kind))) +
               fromUtf8(htmlSentence(cutText(given->sentence, longestSentence)));
        if (!given->capture.empty())
            html += " <a href='grade:'>Show me</a>";
        html = box(html, solved ? goodColour : unjudged ? plainColour : badColour, palette);
    }
    if (!attempt.savingProblem().isEmpty())
        html += box(attempt.savingProblem().toHtmlEscaped(), badColour, palette);
    return html;
}

QString resultsHtml(const LessonAttempt& attempt) {
    if (!attempt.found())
        return {};
    QStringList links;
    for (const CaptureReport& report : attempt.found()->captures)
        if (report.capture.role != Role::Leftover && links.size() < mostResults)
            links << linkTo(report.capture.name, fromUtf8(escapeMarkup(cutText(report.capture.name, 24))));
    return links.size() < 2 ? QString() : "On the heatmap: " + links.join(", ");
}

} // namespace sleuth
