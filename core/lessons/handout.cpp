#include "core/lessons/handout.h"

#include "core/base/files.h"
#include "core/lessons/heap_story.h"
#include "core/lessons/page.h"
#include "core/present/exports/escape.h"
#include "core/present/exports/html/heatmaps.h"
#include "core/present/exports/html/page.h"
#include "core/present/words/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace sleuth {
namespace {

constexpr std::string_view style = R"css(<style>
body { max-width: 50rem; }
a:not([href]) { color: inherit; }
p, li { margin: .6rem 0; }
.choices { list-style: none; padding-left: 1.8em; text-indent: -1.8em; }
.choices li::before { content: "\2610"; display: inline-block; width: 1.8em; text-indent: 0; }
.choices li.right::before { content: "\2611"; }
.choices .faint { display: block; text-indent: 0; }
.heap { max-width: 34rem; table-layout: fixed; break-inside: avoid; }
.heapstep { margin: .5rem 0 .1rem; font-size: .92em; break-after: avoid; }
table:not([class]) { border-collapse: collapse; }
table:not([class]) :is(td, th) { padding: .2rem 1.4rem .2rem 0; text-align: left; border-bottom: 1px solid var(--rule); }
.room { display: none; }
@media print {
  body { font-size: 13px; }
  pre { font-size: 10.5px; line-height: 1.3; }
  .room { display: block; height: 6em; border: 1px solid var(--rule); border-radius: 4px; }
  .turn { break-before: page; }
}
</style>
)css";

std::vector<std::string> linesOf(const std::filesystem::path& file) {
    std::vector<std::string> lines;
    std::istringstream text(readFile(file));
    for (std::string line; std::getline(text, line);)
        lines.push_back(line.substr(0, line.find_last_not_of('\r') + 1));
    return lines;
}

/// Marks the lines that `earlier` does not have.
std::string sourceHtml(const std::vector<std::string>& lines, const std::vector<std::string>& earlier) {
    std::string html = "<pre class=\"source\">";
    int number = 0;
    for (const std::string& line : lines)
        html += fmt::format("<span data-line=\"{}\"{}>{}</span>", ++number,
                            std::ranges::count(earlier, line) == 0 ? " class=\"guilty\"" : "", escapeMarkup(line));
    return html + "</pre>\n";
}

std::string choicesHtml(const LessonText& lesson, bool withAnswers) {
    std::string html = "<ul class=\"choices\">\n";
    for (const LessonText::Choice& choice : lesson.choices)
        html += fmt::format("<li{}>{}{}</li>\n", withAnswers && choice.right ? " class=\"right\"" : "",
                            phraseHtml(choice.text),
                            withAnswers ? "<span class=\"faint\">" + phraseHtml(choice.reply) + "</span>" : "");
    return html + "</ul>\n";
}

std::string picturesHtml(const Lesson& lesson, const Case& found) {
    const std::vector<PageLink> links = linksIn(lesson);
    const RunPtr reuse = reuseRunOf(found);
    std::string html = fmt::format("<p class=\"verdict {0}\"><b>{0}:</b> {1}</p>\n", nameOf(found.verdict),
                                   htmlSentence(sentenceOf(found.reason)));
    for (const CaptureReport& report : found.captures) {
        if (report.capture.role == Role::Leftover)
            continue;
        html += fmt::format("<h3><code>{}</code> <small>{}</small></h3>\n", escapeMarkup(report.capture.name),
                            escapeMarkup(typeText(report.capture.value)));
        const bool showsReuse =
            reuse && std::ranges::count(links, PageLink{PageLink::Kind::Reuse, report.capture.name});
        html += showsReuse ? heatmapsHtml(found, report, {found.runs.front(), reuse}) : heatmapsHtml(found, report);
    }
    if (std::ranges::count(links, PageLink::Kind::Prints, &PageLink::kind) > 0)
        html += "<h3>What it printed</h3>\n" + htmlBlock(found.runs.front()->standardOutput);
    html += fmt::format("<p><small>The pictures are from {} runs", found.runs.size());
    for (const auto& [library, version] : found.environment.libraries)
        html += escapeMarkup(fmt::format(", {} {}", library, version));
    return html + ".</small></p>\n";
}

std::string section(std::string_view heading, const std::string& html) {
    return html.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", heading, html);
}

} // namespace

std::string makeHandout(const Lesson& lesson, Examiner& examiner, bool withAnswers) {
    const Case found = examiner.investigate(lesson, lesson.exercise);
    if (found.verdict == Verdict::Inconclusive)
        throw BadLesson(
            fmt::format("{} gives no pictures for a handout here. {}", lesson.name, sentenceOf(found.reason)));
    if (found.memcheck && found.memcheck->state != MemcheckEvidence::State::Complete)
        throw BadLesson(
            fmt::format("the handout of {} needs memcheck, but {}", lesson.name, inWords(found.memcheck->obstacle)));
    const PageSetting setting{.heap = drawHeap(tellHeapStory(found))};
    const std::vector<std::string> exercise = linesOf(lesson.exercise);

    std::string body = fmt::format("{}<p class=\"faint\">Lesson {}{}. To follow along: <code>tensorsleuth-gui --lesson "
                                   "{}</code></p>\n<h1>{}</h1>\n",
                                   style, escapeMarkup(lesson.name), withAnswers ? ", with answers" : "",
                                   escapeMarkup(shellCommand({lesson.name})), escapeMarkup(lesson.title));
    body += pageHtml(lesson.introduction, setting) + sourceHtml(exercise, exercise);
    body += section("Predict", pageHtml(lesson.question, setting) + choicesHtml(lesson, withAnswers));
    body += "<h2 class=\"turn\">See</h2>\n" + pageHtml(lesson.see, setting) + picturesHtml(lesson, found);
    body += section("Fix", pageHtml(lesson.fix, setting) + (withAnswers ? "" : "<div class=\"room\"></div>\n"));
    if (withAnswers)
        body += section("Hint", pageHtml(lesson.hint, setting)) +
                section("A solution", sourceHtml(linesOf(lesson.solution), exercise));
    body += section("Remember", pageHtml(lesson.remember, setting));
    return htmlPage(lesson.title, body);
}

} // namespace sleuth
