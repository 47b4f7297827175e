#include "core/present/terminal/terminal.h"

#include "core/model/faults.h"
#include "core/present/exports/escape.h"
#include "core/present/terminal/element_map.h"
#include "core/present/terminal/memcheck_terminal.h"
#include "core/present/terminal/origin_text.h"
#include "core/present/words/group_text.h"
#include "core/present/words/memcheck_words.h"
#include "core/present/words/next_step.h"
#include "core/present/words/subject.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace sleuth {
namespace {

constexpr std::size_t mostMaps = 3;
constexpr std::size_t mostListedCaptures = 8;
constexpr std::size_t mostListedTests = 8;
constexpr std::size_t longestQuotedLine = 160;
constexpr std::size_t mostErrorLines = 6;

std::string labelOf(const RunFinding& finding) {
    return finding.in == RunFinding::In::Test ? finding.test : std::string(nounFor(finding.in));
}

class TerminalWriter {
public:
    TerminalWriter(const Case& found, const Style& style) : found_(found), style_(style) {}

    std::string report() {
        text_ = verdictLine(found_.verdict, sentenceOf(found_.reason), style_) + "\n" + memcheckWarning(found_, style_);
        details();
        if (!hasFault(found_))
            nonFinite();
        const std::vector<FindingGroup> groups = groupFindings(found_);
        for (const FindingGroup& each : groups) // Beside a fault, a map of what is merely unseeded would only distract.
            group(each, isFault(each) || !isFault(groups.front()));
        if (unlisted_ > 0)
            line(fmt::format("\n... and {} more with findings; --json lists them all.", unlisted_));
        if (hasFault(found_))
            nonFinite();
        if (found_.crash)
            text_ += "\n" + crashText(*found_.crash, style_);
        errorOutput();
        text_ += memcheckSection(found_, style_);
        const std::vector<std::string> notes = noteSentences(found_);
        if (!notes.empty())
            line("");
        for (const std::string& note : notes)
            line("Note: " + style_.plain(note));
        ledger();
        footer();
        if (const std::string next = nextStepAfter(found_); !next.empty())
            line("\n" + style_.strong("Next:") + " " + style_.plain(next));
        return text_;
    }

private:
    void line(const std::string& content) { text_.append(content).append("\n"); }

    [[nodiscard]] std::string allocatedAt(const OriginPtr& origin) const {
        if (!origin || !origin->allocated.at.known())
            return "";
        return style_.plain((isMemoryCause(origin->cause) ? ", allocated at " : ", from ") +
                            describe(origin->allocated.at));
    }

    void details() {
        std::istringstream lines(found_.details);
        if (!found_.details.empty())
            line("");
        for (std::string each; std::getline(lines, each);)
            line(style_.plain(each));
    }

    /// What has spread far is still one thing to mend, so its origin leads and one capture stands for all.
    void group(const FindingGroup& group, bool deservesMaps) {
        const bool isWide = group.captures.size() > mostMaps;
        if (group.origin && isWide)
            text_ += "\n" + originText(*group.origin, style_);
        for (const auto& [report, finding] : std::span(group.captures).first(isWide ? 1 : group.captures.size())) {
            if (mapped_.contains(report))
                continue;
            if (mapped_.size() < mostMaps && deservesMaps)
                captureInFull(*report);
            else if (++listed_ <= mostListedCaptures)
                line("\n" + style_.strong(plainNameOf(report->capture)) + ": " + describe(*finding, report->capture));
            else
                ++unlisted_;
        }
        if (isWide)
            line(style_.plain(fmt::format("  {}: {}.", group.origin ? "Also affected" : "Also " + titleOf(group),
                                          nameOtherCaptures(group, mostMaps))));
        for (const RunFinding* finding : group.ofRuns)
            runFinding(*finding);
        if (group.origin && !isWide)
            text_ += "\n" + originText(*group.origin, style_);
    }

    void captureInFull(const CaptureReport& report) {
        const Capture& capture = report.capture;
        mapped_.insert(&report);
        line("\n" + style_.strong(plainNameOf(capture)) + "  " + style_.faint(describeCapture(found_, capture)));
        map(report);
        for (const Finding& finding : report.findings) {
            const CauseWords& words = wordsFor(finding.cause);
            line(fmt::format("  {}: {}", style_.cause(finding.cause, fmt::format("{} {}", words.glyph, words.name)),
                             describe(finding, capture)) +
                 allocatedAt(finding.origin));
            line(style_.faint("    " + exampleOf(finding, capture)));
        }
    }

    void map(const CaptureReport& report) {
        const Shape& shape = report.capture.value.shape;
        if (std::ranges::all_of(report.findings, &ElementSet::empty, &Finding::elements))
            return;
        const ElementMap map = mapElements(shape, report.findings);
        // A large block of one letter says no more than the count does.
        if (map.rowsPerCell * map.columnsPerCell > 1 && report.findings[0].elements.count() == elementCount(shape))
            return;
        for (std::uint64_t row = 0; row < map.rows && !shape.empty(); ++row) {
            std::string cells = "   ";
            for (const std::optional<Cause>& cell : std::span(map.cells).subspan(row * map.columns, map.columns))
                cells += " " + (cell ? style_.cause(*cell, std::string(1, wordsFor(*cell).glyph)) : style_.faint("."));
            line(cells);
        }
        if (map.rowsPerCell * map.columnsPerCell > 1)
            line(style_.faint(fmt::format("    (each mark stands for {}x{} elements, and shows the worst)",
                                          map.rowsPerCell, map.columnsPerCell)));
        if (shape.size() > 2)
            line(style_.faint("    (the last axis runs across, all others down)"));
    }

    void runFinding(const RunFinding& finding) {
        const auto shownByCapture = [&](const CaptureReport& report) {
            return report.capture.role == Role::Printed &&
                   std::ranges::count(report.findings, finding.cause, &Finding::cause) > 0;
        };
        const bool isStrayWrite = finding.in == RunFinding::In::Heap;
        if (!isStrayWrite && (memcheck::isFromMemcheck(finding) ||
                              (finding.isInText() && std::ranges::any_of(found_.captures, shownByCapture))))
            return;
        if (finding.in == RunFinding::In::Test && ++tests_ > mostListedTests) {
            ++unlisted_;
            return;
        }
        line(fmt::format("\n{}  {}", style_.strong(labelOf(finding)),
                         style_.cause(finding.cause, wordsFor(finding.cause).name)));
        const auto sides = exampleOf(finding);
        if (sides.empty())
            line("  " + style_.plain(describe(finding)) + allocatedAt(finding.origin));
        for (const auto& [conditions, text] : sides)
            line(fmt::format("  {} {}", style_.faint(conditions + ":"), style_.plain(text)));
    }

    /// A crash explains itself there, if anywhere.
    void errorOutput() {
        if (found_.runs.empty() || found_.runs[0]->outcome.finished())
            return;
        std::vector<std::string> lines;
        std::string_view rest = found_.runs[0]->standardError;
        while (lines.size() < mostErrorLines && !(rest = rest.substr(0, rest.find_last_not_of("\r\n") + 1)).empty()) {
            const std::size_t start = rest.find_last_of('\n') + 1;
            lines.insert(lines.begin(), cutText(rest.substr(start), longestQuotedLine));
            rest = rest.substr(0, start);
        }
        if (!lines.empty())
            line("\n" + style_.strong("The baseline's last error output"));
        for (const std::string& each : lines)
            line("  " + style_.plain(each));
    }

    void nonFinite() {
        if (found_.nonFiniteOrigin)
            text_ += "\n" + originText(*found_.nonFiniteOrigin, style_);
    }

    void ledger() {
        const auto lines = ledgerLines(found_);
        if (!lines.empty())
            line("");
        for (const auto& [title, entries] : lines)
            line(style_.faint(fmt::format("{}: {}.", title, entries)));
    }

    void footer() {
        if (found_.environment.python.empty() && found_.runs.empty())
            return;
        if (found_.ledger.varied.empty())
            line("");
        if (!found_.scenario.title.empty())
            line(style_.faint(found_.scenario.title +
                              (found_.scenario.link.empty() ? "" : ": " + found_.scenario.link)));
        const std::string environment = describe(found_.environment);
        line(style_.faint(fmt::format("{} {} in {:.1f} s{}{}", found_.runsMade(), subjectWordsFor(found_).runs,
                                      found_.seconds, environment.empty() ? "" : " on ", environment)));
    }

    const Case& found_;
    const Style& style_;
    std::string text_;
    std::set<const CaptureReport*> mapped_;
    std::size_t listed_ = 0;
    std::size_t tests_ = 0;
    std::size_t unlisted_ = 0;
};

} // namespace

std::string verdictLine(Verdict verdict, const std::string& reason, const Style& style) {
    return style.verdict(verdict, std::string(nameOf(verdict)) + ":") + " " + style.plain(reason);
}

std::string terminalReport(const Case& found, const Style& style) {
    return TerminalWriter(found, style).report();
}

} // namespace sleuth
