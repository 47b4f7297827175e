#include "core/present/exports/html/report.h"

#include "core/model/options.h"
#include "core/present/exports/escape.h"
#include "core/present/exports/html/findings.h"
#include "core/present/exports/html/page.h"
#include "core/present/exports/html/sources.h"
#include "core/present/heatmap/heatmap.h"
#include "core/present/terminal/memcheck_terminal.h"
#include "core/present/words/bug_report_text.h"
#include "core/present/words/group_text.h"
#include "core/present/words/memcheck_words.h"
#include "core/present/words/next_step.h"
#include "core/present/words/subject.h"
#include "core/present/words/trace.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostRows = 60;
constexpr std::size_t mostOutputs = 4;
constexpr std::size_t longestText = 400;

std::string section(const char* heading, const std::string& content) {
    return content.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", heading, content);
}

std::string paragraph(const std::string& sentence) {
    return "<p>" + htmlSentence(sentence) + "</p>\n";
}

/// Of plain text. Rows past the limit are counted.
std::string table(const std::vector<std::string>& headings, const std::vector<std::vector<std::string>>& rows) {
    if (rows.empty())
        return "";
    std::string html = "<table class=\"rows\">\n";
    if (!headings.empty())
        html += fmt::format("<tr><th>{}\n", fmt::join(headings, "<th>"));
    for (const auto& row : std::span(rows).first(std::min(rows.size(), mostRows))) {
        html += "<tr>";
        for (const std::string& cell : row)
            html += "<td>" + escapeMarkup(cutText(cell, longestText));
        html += "\n";
    }
    if (rows.size() > mostRows)
        html += fmt::format("<tr><td colspan={} class=\"faint\">and {} more\n", rows[0].size(), rows.size() - mostRows);
    return html + "</table>\n";
}

std::string notes(const Case& found) {
    std::string items;
    for (const std::string& note : noteSentences(found))
        items += "<li>" + htmlSentence(note) + "\n";
    for (const auto& [title, entries] : ledgerLines(found))
        items += fmt::format("<li><b>{}:</b> {}\n", title, htmlSentence(entries + "."));
    return items.empty() ? "" : "<ul>\n" + items + "</ul>\n";
}

std::string captures(const Case& found) {
    std::vector<std::vector<std::string>> rows;
    for (const bool withFindings : {true, false}) {
        for (const CaptureReport& report : found.captures) {
            if (report.findings.empty() == withFindings)
                continue;
            std::vector<std::string> causes;
            for (const Finding& finding : report.findings)
                causes.push_back(
                    fmt::format("{}{}", wordsFor(finding.cause).name,
                                finding.elements.empty() ? "" : fmt::format(" ({})", finding.elements.count())));
            if (causes.empty())
                causes.emplace_back(report.noted.empty()        ? "none"
                                    : differsHarmlessly(report) ? "differs, but reaches no result"
                                                                : "NaN or inf");
            rows.push_back({report.capture.name, describeCapture(found, report.capture),
                            fmt::format("{}", fmt::join(causes, ", "))});
        }
    }
    return table({"Name", "What", "Findings (elements)"}, rows);
}

std::string comparedFiles(const ComparedFiles& files) {
    std::vector<std::vector<std::string>> rows;
    for (const std::string& path : files.paths)
        rows.push_back({std::to_string(rows.size() + 1), path});
    return table({"Run", "File"}, rows);
}

std::string runs(const Case& found) {
    const std::vector<RunPtr> comparable = comparableRuns(found);
    std::vector<std::vector<std::string>> rows;
    std::string outputs;
    std::vector<const Run*> shown;
    for (const RunPtr& run : comparable) {
        rows.push_back(
            {std::to_string(run->number), labelOf(*run), fmt::format("{:.2f}", run->seconds), describe(run->outcome)});
        const auto printsAlike = [&](const Run* other) {
            return other->standardOutput == run->standardOutput && other->standardError == run->standardError;
        };
        if (shown.size() >= mostOutputs || std::ranges::any_of(shown, printsAlike) ||
            (run->standardOutput.empty() && run->standardError.empty()))
            continue;
        shown.push_back(run.get());
        outputs += fmt::format("<details{}><summary>Output of {}</summary>{}</details>\n",
                               run->outcome.finished() ? "" : " open", escapeMarkup(runLabel(*run)),
                               htmlBlock(run->standardOutput + run->standardError));
    }
    const std::size_t others = found.runs.size() - std::min(found.runs.size(), comparable.size());
    return table({"Run", "Conditions", "Seconds", "Ending"}, rows) +
           (others > 0 ? paragraph(fmt::format("{} more served to find origins or to mask timings.", others)) : "") +
           outputs;
}

std::string memcheckEvidence(const Case& found) {
    if (!found.memcheck)
        return "";
    const std::string obstacle = sentenceOf(memcheck::shortfallOf(*found.memcheck));
    const std::string text = memcheckSection(found, {});
    const std::string stacks = traceText(traceOf(*found.memcheck));
    return (obstacle.empty() ? "" : paragraph(obstacle)) + (text.empty() ? "" : htmlBlock(text.substr(1))) +
           (stacks.empty()
                ? ""
                : "<details><summary>Errors with their stacks</summary>" + htmlBlock(stacks, 60'000) + "</details>\n");
}

std::string environment(const Case& found) {
    std::vector<std::vector<std::string>> rows;
    std::string longFacts;
    for (const auto& [name, value] : environmentFacts(found)) {
        if (value.find('\n') == std::string::npos)
            rows.push_back({name, value});
        else
            longFacts += "<h4>" + escapeMarkup(name) + "</h4>" + htmlBlock(value);
    }
    return table({}, rows) + longFacts;
}

std::string reproducing(const Case& found, const std::optional<PlainRecipe>& recipe) {
    std::string html = htmlBlock("tensorsleuth " + shellCommand(commandOf(found)));
    if (!recipe)
        return html;
    if (!recipe->cutOut.empty())
        html += paragraph(std::string(cutOutIntroduction)) + htmlBlock(recipe->cutOut);
    html += paragraph(introduce(recipe));
    if (recipe->isConfirmed() && recipe->driver)
        html += "<h4>" + escapeMarkup(recipe->driver->name.string()) + "</h4>" + htmlBlock(recipe->driver->text);
    return html + (recipe->isConfirmed() ? htmlBlock(transcriptOf(*recipe)) : "");
}

} // namespace

std::string htmlReport(const Case& found, const std::optional<PlainRecipe>& recipe, const std::string& prints) {
    const std::string name = subjectWordsFor(found).title;
    const std::string_view verdict = nameOf(found.verdict);
    std::string body = fmt::format("<h1>{0}</h1>\n<p class=\"verdict {1}\"><b>{1}:</b> {2}</p>\n", escapeMarkup(name),
                                   verdict, htmlSentence(sentenceOf(found.reason)));
    if (found.scenario.isBuiltIn())
        body += fmt::format("<p class=\"faint\">{} {}</p>\n", escapeMarkup(found.scenario.title),
                            escapeMarkup(found.scenario.link));
    if (!found.details.empty())
        body += htmlBlock(found.details);
    body += findingsHtml(found);
    body += section("Notes", notes(found));
    body += section("Source", sourcesHtml(found));
    body += section("Memcheck", memcheckEvidence(found));
    body += section("Prints", prints);
    body += section("Captures", captures(found));
    body += section("Runs", found.files ? comparedFiles(*found.files) : runs(found));
    body += section("Environment", environment(found));
    body += section("How to reproduce", reproducing(found, recipe));
    if (const std::string next = nextStepAfter(found); !next.empty())
        body += section("What to do next", paragraph(next));
    return htmlPage(fmt::format("{}: {}", name, verdict), body);
}

} // namespace sleuth
