#include "core/present/terminal/memcheck_terminal.h"

#include "core/engine/memcheck/errors.h"
#include "core/model/faults.h"
#include "core/present/terminal/element_map.h"
#include "core/present/words/memcheck_words.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

using memcheck::Combination;
using memcheck::CombinedElements;

constexpr std::size_t mostCaptures = 3;
constexpr std::size_t mostSources = 3;
constexpr std::size_t mostErrors = 5;
constexpr std::size_t widestElementShown = 16;
constexpr std::uint64_t mostElementsSearched = 100'000;

std::string counted(std::size_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class Section {
public:
    Section(const Case& found, const MemcheckEvidence& evidence, const Style& style)
        : found_(found), evidence_(evidence), style_(style) {}

    std::string write() {
        text_ = fmt::format(
            "\n{}  {}\n", style_.strong("Memcheck"),
            style_.faint(fmt::format("Valgrind {}, {:.1f} s", evidence_.valgrindVersion, evidence_.seconds)));
        captures();
        errors();
        for (const std::string& caveat : memcheck::caveats(evidence_))
            line(caveat);
        return text_;
    }

private:
    void line(const std::string& content) { text_ += "  " + style_.plain(content) + "\n"; }

    void captures() {
        struct Notable {
            const CaptureReport* report;
            std::vector<CombinedElements> groups;
        };
        const memcheck::ResultFilter isResult(found_);
        std::vector<Notable> notables;
        std::vector<std::string> scratch;
        std::size_t defined = 0;
        for (const CaptureReport& report : found_.captures) {
            const Definedness* bits = evidence_.find(report.capture.name);
            if (!bits)
                continue;
            std::vector<CombinedElements> groups = memcheck::combine(found_, report);
            if (groups.empty() || groups[0].combination == Combination::Clean)
                ++defined;
            else if (isResult(report.capture) || !report.findings.empty())
                notables.push_back({&report, std::move(groups)});
            else if (!bits->undefined.empty())
                scratch.push_back(report.capture.name);
        }
        std::ranges::stable_sort(notables, {}, [&](const Notable& each) {
            return std::pair(!isResult(each.report->capture), each.groups[0].combination);
        });
        for (const Notable& notable : std::span(notables).first(std::min(notables.size(), mostCaptures)))
            capture(*notable.report, notable.groups);
        if (notables.size() > mostCaptures)
            line(fmt::format("... and {} more; --json lists them all.", notables.size() - mostCaptures));
        if (!scratch.empty())
            line(fmt::format("Left at the end with undefined elements, but no result: `{}`{}.", scratch[0],
                             scratch.size() > 1 ? fmt::format(" and {} more", scratch.size() - 1) : ""));
        if (defined > 0)
            line(fmt::format("Every bit is defined in {}.",
                             counted(defined, notables.empty() && scratch.empty() ? "capture" : "other capture")));
        else if (evidence_.captures.empty())
            line("No capture's bits were read.");
    }

    void capture(const CaptureReport& report, const std::vector<CombinedElements>& groups) {
        const Capture& capture = report.capture;
        const Shape& shape = capture.value.shape;
        const Definedness& bits = evidence_.captures.at(capture.name);
        text_ += "  " + style_.strong(capture.name) + "\n";
        map(shape, groups);
        for (const CombinedElements& group : groups)
            line(fmt::format("  {} {}: {}", memcheck::glyphOf(group.combination),
                             memcheck::describe(group.elements, shape), memcheck::meaningOf(found_, report, group)));
        firstPartlyUndefined(shape, bits);
        for (const TracedElements& traced : std::span(bits.sources).first(std::min(bits.sources.size(), mostSources)))
            line(fmt::format("  {} from {}{}", traced.elements.count(), memcheck::describe(traced.source),
                             bits.sampled ? ", judging by a sample" : ""));
        if (bits.sources.size() > mostSources)
            line(fmt::format("  ... and {}", counted(bits.sources.size() - mostSources, "more source")));
    }

    void map(const Shape& shape, const std::vector<CombinedElements>& groups) {
        if (shape.empty())
            return;
        ElementMap layer;
        std::string glyphs;
        // The worst last, so that it wins a cell.
        for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
            layer = mapElements(shape, {Finding{.elements = group->elements}});
            glyphs.resize(layer.cells.size());
            for (std::size_t cell = 0; cell < glyphs.size(); ++cell)
                if (layer.cells[cell])
                    glyphs[cell] = memcheck::glyphOf(group->combination);
        }
        for (std::uint64_t row = 0; row < layer.rows; ++row)
            line(fmt::format("    {}", fmt::join(glyphs.substr(row * layer.columns, layer.columns), " ")));
        if (layer.rowsPerCell * layer.columnsPerCell > 1)
            line(fmt::format("    (each mark stands for {}x{} elements, and shows the worst)", layer.rowsPerCell,
                             layer.columnsPerCell));
    }

    void firstPartlyUndefined(const Shape& shape, const Definedness& bits) {
        const ElementReader reader(bits.bits);
        std::uint64_t searched = 0;
        for (const auto range : bits.undefined.ranges()) {
            for (std::uint64_t index = range.begin; index < range.end; ++index) {
                const auto element = reader.bytesAt(index);
                if (element.size() > widestElementShown || ++searched > mostElementsSearched)
                    return;
                const std::string marks = memcheck::describeBits(element);
                if (marks.find('u') != std::string::npos && marks.find('.') != std::string::npos)
                    return line(fmt::format("  {} is undefined in some bits only: {}",
                                            shape.empty() ? "it" : indexText(shape, index), marks));
            }
        }
    }

    /// Garbage that is printed sets off dozens of errors, so each source gets one entry.
    void errors() {
        std::vector<std::pair<const MemcheckError*, std::size_t>> entries;
        for (const MemcheckError& error : evidence_.errors) {
            const auto alike = std::ranges::find_if(entries, [&](const auto& entry) {
                const bool bothUndefined =
                    memcheck::isUseOfUndefined(*entry.first) && memcheck::isUseOfUndefined(error);
                return entry.first->source.sameAs(error.source) && (bothUndefined || entry.first->kind == error.kind);
            });
            if (alike == entries.end())
                entries.emplace_back(&error, 1);
            else
                ++alike->second;
        }
        for (const auto& [error, count] : std::span(entries).first(std::min(entries.size(), mostErrors))) {
            const std::string place = memcheck::describe(error->stack);
            line(fmt::format("Error: {}{}{}", error->text, place.empty() ? "" : " in " + place,
                             count > 1 ? fmt::format(", and {} more like it", count - 1) : ""));
            if (error->source.kind != GarbageSource::Kind::Unknown || memcheck::isUseOfUndefined(*error))
                line(
                    fmt::format("  on {}{}", memcheck::describe(error->source),
                                error->captures.empty() ? "" : fmt::format(", like that in `{}`", error->captures[0])));
            if (error->source.text.starts_with("Address"))
                line("  " + error->source.text);
        }
        if (entries.size() > mostErrors)
            line(fmt::format("... and {}; --json lists them all, with their stacks.",
                             counted(entries.size() - mostErrors, "more error")));
        if (entries.empty())
            line(evidence_.obstacle.empty() ? "No errors." : "No errors, as far as it got.");
    }

    const Case& found_;
    const MemcheckEvidence& evidence_;
    const Style& style_;
    std::string text_;
};

} // namespace

std::string memcheckWarning(const Case& found, const Style& style) {
    if (!found.memcheck)
        return "";
    const Message shortfall = memcheck::shortfallOf(*found.memcheck);
    // The first release, whose reasons are quoted, left it out only without runs or beside a memory fault.
    const bool isInReason =
        found.reason.isQuote() ? !found.runs.empty() && !hasMemoryFinding(found) : found.reason.mentions(shortfall);
    return shortfall.empty() || isInReason ? "" : style.verdict(Verdict::Inconclusive, sentenceOf(shortfall)) + "\n";
}

std::string memcheckSection(const Case& found, const Style& style) {
    if (!found.memcheck || found.memcheck->state == MemcheckEvidence::State::NotRun)
        return "";
    return Section(found, *found.memcheck, style).write();
}

} // namespace sleuth
