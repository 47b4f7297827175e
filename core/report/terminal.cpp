#include "core/report/terminal.h"

#include "core/memcheck/words.h"
#include "core/report/element_map.h"
#include "core/report/memcheck_terminal.h"
#include "core/report/origin_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace sleuth {
namespace {

constexpr std::size_t mostMaps = 3;
constexpr std::size_t mostListedCaptures = 8;
constexpr std::uint64_t mostMapRows = 12;
constexpr std::uint64_t mostMapColumns = 36;
constexpr std::size_t longestQuotedLine = 160;
constexpr std::size_t mostErrorLines = 6;

std::string cut(const std::string& text) {
    if (text.size() <= longestQuotedLine)
        return text;
    std::size_t end = longestQuotedLine;
    while (end > 0 && (text[end] & 0xC0) == 0x80) // Not inside a UTF-8 character.
        --end;
    return text.substr(0, end) + "...";
}

std::string originOfCapture(const Capture& capture) {
    if (capture.takenAtEnd())
        return capture.role == Role::Leftover ? "left at the end" : "a module's state at the end";
    const char* verb = capture.role == Role::Printed ? "printed" : capture.role == Role::Saved ? "saved" : "probed";
    return capture.at.known() ? fmt::format("{} at {}", verb, describe(capture.at)) : verb;
}

class Writer {
public:
    Writer(const Case& found, const Style& style) : found_(found), style_(style) {}

    std::string report() {
        text_ = verdictLine(found_, style_) + "\n" + memcheckWarning(found_, style_);
        details();
        captures();
        runFindings();
        errorOutput();
        for (const OriginPtr& origin : originsOf(found_))
            text_ += "\n" + originText(*origin, style_);
        advice();
        text_ += memcheckSection(found_, style_);
        if (!found_.notes.empty())
            line("");
        for (const std::string& note : found_.notes)
            line("Note: " + style_.plain(note));
        footer();
        return text_;
    }

private:
    void line(const std::string& content) { text_.append(content).append("\n"); }

    [[nodiscard]] std::string allocatedAt(const OriginPtr& origin) const {
        return origin && origin->allocated.at.known() ? style_.plain(", allocated at " + describe(origin->allocated.at))
                                                      : "";
    }

    void details() {
        std::istringstream lines(found_.details);
        if (!found_.details.empty())
            line("");
        for (std::string each; std::getline(lines, each);)
            line(style_.plain(each));
    }

    void captures() {
        std::vector<const CaptureReport*> reports;
        for (const CaptureReport& report : found_.captures)
            if (!report.findings.empty())
                reports.push_back(&report);
        const CaptureReport* leading = leadingCapture(found_);
        std::ranges::stable_sort(reports, {}, [&](const CaptureReport* report) {
            return std::tuple(report != leading, !isFault(report->findings[0]), report->findings[0].cause);
        });

        // Beside a fault, a map of what is merely unseeded would only distract.
        const auto deservesMap = [&](const CaptureReport& report) {
            return isFault(report.findings[0]) || !isFault(leading->findings[0]);
        };
        std::size_t shown = 0;
        for (; shown < std::min(reports.size(), mostMaps) && (shown == 0 || deservesMap(*reports[shown])); ++shown)
            captureInFull(*reports[shown]);
        if (shown < reports.size())
            line("");
        for (const std::size_t last = std::min(reports.size(), shown + mostListedCaptures); shown < last; ++shown) {
            const CaptureReport& report = *reports[shown];
            line(style_.strong(report.capture.name) + ": " + describe(report.findings[0], report.capture));
        }
        if (shown < reports.size())
            line(fmt::format("... and {} more captures with findings; --json lists them all.", reports.size() - shown));
    }

    void captureInFull(const CaptureReport& report) {
        const Capture& capture = report.capture;
        line("");
        line(style_.strong(capture.name) + "  " +
             style_.faint(fmt::format("{} {}{}, {}", capture.value.dtype().name(), shapeText(capture.value.shape),
                                      capture.value.isSparse() ? " " + capture.value.layout : "",
                                      originOfCapture(capture))));
        map(report);
        for (const Finding& finding : report.findings) {
            const CauseWords& words = wordsFor(finding.cause);
            line(fmt::format("  {}: {}", style_.cause(finding.cause, fmt::format("{} {}", words.glyph, words.name)),
                             describe(finding, capture)) +
                 allocatedAt(finding.origin));
            example(finding, capture);
        }
    }

    void map(const CaptureReport& report) {
        const Shape& shape = report.capture.value.shape;
        if (std::ranges::all_of(report.findings, &ElementSet::empty, &Finding::elements))
            return;
        const ElementMap map = mapElements(shape, report.findings, mostMapRows, mostMapColumns);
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

    void example(const Finding& finding, const Capture& capture) {
        if (memcheck::isFromMemcheck(finding))
            return line(style_.faint("    no fill changes it; memcheck sees it"));
        const bool hasElement = !finding.elements.empty();
        const std::uint64_t index = hasElement ? finding.elements.first() : 0;
        const auto valueIn = [&](const Run& run) -> std::string {
            const Capture* taken = run.find(capture.name);
            if (!taken)
                return "missing";
            return hasElement ? ElementReader(taken->value).textAt(index)
                              : taken->value.dtype().name() + " " + shapeText(taken->value.shape);
        };
        const Run& reference = *finding.example.reference;
        const Run& varied = *finding.example.varied;
        const bool hasIndex = hasElement && !capture.value.shape.empty();
        line(style_.faint(fmt::format("    {} is {} ({}) or {} ({})",
                                      hasIndex ? indexText(capture.value.shape, index) : "it", cut(valueIn(reference)),
                                      describe(reference.conditions), cut(valueIn(varied)),
                                      describe(varied.conditions))));
    }

    void runFindings() {
        for (const RunFinding& finding : found_.findings) {
            const auto shownByCapture = [&](const CaptureReport& report) {
                return report.capture.role == Role::Printed &&
                       std::ranges::count(report.findings, finding.cause, &Finding::cause) > 0;
            };
            if (finding.in == RunFinding::In::Heap) {
                line(fmt::format("\n{}  {}\n  {}{}", style_.strong("stray write"),
                                 style_.cause(finding.cause, wordsFor(finding.cause).name), describe(finding),
                                 allocatedAt(finding.origin)));
                continue;
            }
            const bool isText = finding.in == RunFinding::In::Text;
            if (memcheck::isFromMemcheck(finding) || (isText && std::ranges::any_of(found_.captures, shownByCapture)))
                continue;
            line("");
            line(fmt::format("{}  {}",
                             style_.strong(finding.inWrittenFile ? "written file"
                                           : isText              ? "printed text"
                                                                 : "outcome"),
                             style_.cause(finding.cause, wordsFor(finding.cause).name)));
            for (const auto& [run, text] : {std::pair(finding.example.reference, finding.referenceText),
                                            std::pair(finding.example.varied, finding.variedText)})
                line(fmt::format("  {} {}", style_.faint(describe(run->conditions) + ":"),
                                 text.empty() ? style_.faint("(no such line)") : style_.plain(cut(text))));
        }
    }

    /// A crash explains itself there, if anywhere.
    void errorOutput() {
        if (found_.runs.empty() || found_.runs[0]->outcome.finished())
            return;
        std::vector<std::string> lines;
        std::string_view rest = found_.runs[0]->standardError;
        while (lines.size() < mostErrorLines && !(rest = rest.substr(0, rest.find_last_not_of("\r\n") + 1)).empty()) {
            const std::size_t start = rest.find_last_of('\n') + 1;
            lines.insert(lines.begin(), cut(std::string(rest.substr(start, 2 * longestQuotedLine))));
            rest = rest.substr(0, start);
        }
        if (!lines.empty())
            line("\n" + style_.strong("The baseline's last error output"));
        for (const std::string& each : lines)
            line("  " + style_.plain(each));
    }

    void advice() {
        std::set<Cause> causes;
        forEachFinding(found_, [&](const auto& finding) {
            if (!finding.rounding && !finding.origin && !memcheck::isFromMemcheck(finding))
                causes.insert(finding.cause);
        });
        if (!causes.empty() && (*causes.begin() != Cause::Rng || originsOf(found_).empty()))
            line("\n" + std::string(wordsFor(*causes.begin()).advice));
    }

    void footer() {
        if (found_.environment.python.empty() && found_.runs.empty())
            return;
        line("");
        if (!found_.scenario.title.empty())
            line(style_.faint(found_.scenario.title +
                              (found_.scenario.link.empty() ? "" : ": " + found_.scenario.link)));
        const std::string environment = describe(found_.environment);
        line(style_.faint(fmt::format("{} runs in {:.1f} s{}{}", found_.runs.size(), found_.seconds,
                                      environment.empty() ? "" : " on ", environment)));
    }

    const Case& found_;
    const Style& style_;
    std::string text_;
};

} // namespace

std::string verdictLine(const Case& found, const Style& style) {
    return style.verdict(found.verdict, std::string(nameOf(found.verdict)) + ":") + " " + style.plain(found.reason);
}

std::string terminalReport(const Case& found, const Style& style) {
    return Writer(found, style).report();
}

} // namespace sleuth
