#include "core/present/exports/html/findings.h"

#include "core/model/faults.h"
#include "core/present/exports/escape.h"
#include "core/present/exports/html/heatmaps.h"
#include "core/present/exports/html/page.h"
#include "core/present/exports/html/timeline.h"
#include "core/present/heatmap/heatmap.h"
#include "core/present/words/finding_list.h"
#include "core/present/words/group_text.h"
#include "core/present/words/memcheck_words.h"
#include "core/present/words/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

constexpr std::size_t mostGroups = 50;
constexpr std::size_t mostDrawn = 8;
constexpr std::size_t mostDrawnOfAGroup = 3;
constexpr std::size_t mostNamed = 12;
constexpr std::size_t mostTrailSteps = 16;
constexpr std::size_t longestLine = 400;

std::string trailHtml(const Trail& trail) {
    if (trail.steps.empty())
        return "";
    std::string html = fmt::format("<table class=\"rows\"><tr><th>{}<th>Bad elements<th>Line\n",
                                   trail.byOperator ? "Trail of operators" : "Trail of assignments");
    for (std::size_t index = 0; index < trail.steps.size(); ++index) {
        if (trail.steps.size() > mostTrailSteps && index == mostTrailSteps / 2) {
            const std::size_t skipped = trail.steps.size() - mostTrailSteps + 1;
            html += fmt::format("<tr><td colspan=3 class=\"faint\">{} more steps\n", skipped);
            index += skipped;
        }
        const TrailStep& step = trail.steps[index];
        html += fmt::format("<tr><td>{}{}<td>{}<td>{}\n", escapeMarkup(step.name), step.backward ? " (backward)" : "",
                            step.badElements ? std::to_string(*step.badElements) : "some",
                            step.at.known() ? escapeMarkup(describe(step.at)) : "");
    }
    return html + "</table>\n";
}

class Writer {
public:
    explicit Writer(const Case& found) : found_(found) {}

    void group(std::size_t number, const FindingGroup& group) {
        html += fmt::format("<section class=\"finding\">\n<h3>{} {}. {}</h3>\n<p>{}</p>\n",
                            swatchHtml(shadeOf(group.cause)), number, titleOf(group), htmlSentence(summaryOf(group)));
        if (group.origin)
            culprit(*group.origin);
        if (const std::string advice = adviceOn(group); !advice.empty())
            html += "<p>" + htmlSentence(advice) + "</p>\n";
        const std::size_t shown = group.captures.size() > mostDrawnOfAGroup ? 1 : group.captures.size();
        for (const auto& [report, finding] : std::span(group.captures).first(shown))
            capture(*report, finding);
        if (shown < group.captures.size())
            html += "<p>Likewise " + htmlSentence(nameOtherCaptures(group, mostNamed)) + ".</p>\n";
        runFindings(group.ofRuns);
        if (group.origin)
            spread(*group.origin);
        html += "</section>\n";
    }

    void nonFinite() {
        if (found_.nonFinite.empty())
            return;
        html += "<h2>NaN or inf</h2>\n";
        const OriginPtr& origin = found_.nonFiniteOrigin;
        if (origin) {
            culprit(*origin);
            html += "<p>" + htmlSentence(explain(*origin)) + "</p>\n";
        }
        for (const CaptureReport& report : found_.captures) {
            if (const auto finding = std::ranges::find(report.noted, Cause::NonFinite, &Finding::cause);
                finding != report.noted.end()) {
                capture(report, &*finding);
                break;
            }
        }
        if (origin)
            spread(*origin);
    }

    void capture(const CaptureReport& report, const Finding* finding) {
        const Capture& capture = report.capture;
        html += fmt::format("<h4><code>{}</code> <small>{}</small></h4>\n",
                            escapeMarkup(cutText(capture.name, longestLine)),
                            escapeMarkup(describeCapture(found_, capture)));
        if (finding)
            html += fmt::format("<p class=\"faint\">{}: {}.</p>\n", escapeMarkup(describe(*finding, capture)),
                                escapeMarkup(exampleOf(*finding, capture)));
        if (drawn.size() < mostDrawn && drawn.insert(&report).second)
            html += heatmapsHtml(found_, report);
    }

    std::string html;
    std::set<const CaptureReport*> drawn;

private:
    void culprit(const Origin& origin) {
        if (!origin.culprit)
            return;
        const Culprit& culprit = *origin.culprit;
        html += fmt::format("<p><b>Look at {}</b>{}{}</p>\n", escapeMarkup(describe(culprit.at)),
                            culprit.op.empty() ? "" : " (" + escapeMarkup(culprit.op) + ")",
                            culprit.process.empty() ? "" : ", in " + escapeMarkup(culprit.process));
        if (!culprit.source.empty())
            html += htmlBlock(cutText(culprit.source, longestLine));
        if (const StackFrame* frame = decidingLibraryFrame(origin.decidingEvent().pythonStack))
            html += fmt::format("<p class=\"faint\">In the library: <code>{}</code> at {}:{}</p>\n",
                                escapeMarkup(frame->function), escapeMarkup(frame->file), frame->line);
    }

    void spread(const Origin& origin) {
        html += timelineHtml(origin) + trailHtml(origin.trail);
        if (!origin.allocated.pythonStack.empty() || isMemoryCause(origin.cause))
            html +=
                "<details><summary>Stacks</summary>" + htmlBlock(traceText(traceOf(origin)), 30'000) + "</details>\n";
    }

    void runFindings(const std::vector<const RunFinding*>& findings) {
        for (const RunFinding* finding : std::span(findings).first(std::min(findings.size(), mostGroups))) {
            html += "<p>" + htmlSentence(describe(*finding)) + ".</p>\n";
            std::string sides;
            for (const auto& [conditions, text] : exampleOf(*finding))
                sides += fmt::format("{}: {}\n", conditions, text);
            html += sides.empty() ? "" : htmlBlock(sides);
        }
        if (findings.size() > mostGroups)
            html += fmt::format("<p>And {} more.</p>\n", findings.size() - mostGroups);
    }

    const Case& found_;
};

} // namespace

std::string findingsHtml(const Case& found) {
    Writer writer(found);
    const std::vector<FindingGroup> groups = groupFindings(found);
    if (!hasFault(found))
        writer.nonFinite();
    if (found.crash)
        writer.html += "<h2>The crash</h2>\n" + htmlBlock(traceText(traceOfCrash(*found.crash)), 30'000);
    if (!groups.empty())
        writer.html += "<h2>Findings</h2>\n";
    for (std::size_t index = 0; index < std::min(groups.size(), mostGroups); ++index)
        writer.group(index + 1, groups[index]);
    if (groups.size() > mostGroups)
        writer.html += fmt::format("<p>JSON lists {} more.</p>\n", groups.size() - mostGroups);
    if (hasFault(found))
        writer.nonFinite();

    // Memcheck may have something to show where no factor does.
    const memcheck::ResultFilter isResult(found);
    std::vector<const CaptureReport*> others;
    for (const CaptureReport& report : found.captures)
        if (isResult(report.capture) && report.findings.empty() &&
            (report.noted.empty() || differsHarmlessly(report)) && !suspectElements(found, report).empty())
            others.push_back(&report);
    if (groups.empty() && others.empty() && found.nonFinite.empty())
        for (const CaptureReport& report : found.captures)
            if (isResult(report.capture))
                others.push_back(&report);
    if (!others.empty())
        writer.html += "<h2>Results without a finding</h2>\n";
    for (const CaptureReport* report : std::span(others).first(std::min(others.size(), mostDrawnOfAGroup)))
        writer.capture(*report, nullptr);
    return std::move(writer.html);
}

} // namespace sleuth
