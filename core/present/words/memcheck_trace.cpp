#include "core/present/words/memcheck_trace.h"

#include "core/present/words/memcheck_words.h"
#include "core/present/words/short_names.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostSources = 3;
constexpr std::size_t mostLeadingRows = 6;

std::string_view plainMeaningOf(memcheck::Combination combination) {
    constexpr std::array meanings{
        "garbage in the result, which changes with what unwritten memory holds",
        "garbage that only Valgrind sees, such as from a local variable that was never set",
        "Valgrind saw no garbage flow in, yet garbage changes the value, perhaps by choosing a branch or an index",
        "garbage flows in, but it changed no value in any run", "Valgrind saw no garbage"};
    return meanings.at(static_cast<std::size_t>(combination));
}

std::vector<TraceRow> linesOfGarbage(const Case& found, const MemcheckEvidence& evidence) {
    std::vector<TraceRow> beginnings;
    std::vector<TraceRow> sightings;
    const auto add = [](std::vector<TraceRow>& rows, std::string text, const SourceLine& at) {
        if (at.known() && rows.size() < mostLeadingRows && std::ranges::count(rows, at, &TraceRow::at) == 0)
            rows.push_back({std::move(text), describe(at), at});
    };
    for (const CaptureReport& report : found.captures) {
        const Definedness* checked = evidence.find(report.capture.name);
        if (!checked || checked->undefined.empty())
            continue;
        for (const Finding& finding : report.findings)
            if (const OriginPtr& origin = finding.origin; origin && isMemoryCause(origin->cause) && origin->culprit)
                add(beginnings, "Garbage begins", origin->culprit->at);
        if (!report.capture.takenAtEnd())
            add(sightings, "It shows in " + shortName(report.capture.name), report.capture.at);
    }
    std::ranges::move(sightings, std::back_inserter(beginnings));
    return beginnings;
}

} // namespace

std::string memcheckSummary(const Case& found, const CaptureReport* report) {
    if (!found.memcheck)
        return "";
    const MemcheckEvidence& evidence = *found.memcheck;
    std::vector<std::string> lines;
    if (evidence.state != MemcheckEvidence::State::Complete)
        lines.push_back(sentenceOf(memcheck::shortfallOf(evidence), Audience::Window));
    else if (evidence.errors.empty())
        lines.emplace_back("Memcheck lists no error.");
    if (report) {
        const Capture& capture = report->capture;
        for (const memcheck::CombinedElements& group : memcheck::combine(found, *report))
            lines.push_back(fmt::format("In `{}`, {}: {}.", capture.name,
                                        memcheck::describe(group.elements, capture.value.shape),
                                        plainMeaningOf(group.combination)));
        if (const Definedness* checked = evidence.find(capture.name))
            for (const TracedElements& traced :
                 std::span(checked->sources).first(std::min(checked->sources.size(), mostSources)))
                lines.push_back("Garbage came from " + memcheck::describe(traced.source) + ".");
    }
    std::ranges::move(memcheck::caveats(evidence), std::back_inserter(lines));
    return fmt::format("{}", fmt::join(lines, "\n"));
}

std::vector<TraceRow> memcheckTrace(const Case& found) {
    if (!found.memcheck)
        return {};
    const MemcheckEvidence& evidence = *found.memcheck;
    std::vector<TraceRow> rows = linesOfGarbage(found, evidence);
    std::vector<TraceRow> errors = traceOf(evidence);
    TraceRow uses;
    for (std::size_t index = 0; index < errors.size(); ++index) {
        const MemcheckError& error = evidence.errors[index];
        const bool isMereUse = error.kind.starts_with("Uninit") && !errors[index].at.known();
        errors[index].open &= !isMereUse;
        (isMereUse ? uses.children : rows).push_back(std::move(errors[index]));
    }
    if (const std::size_t count = uses.children.size(); count > 0) {
        uses.text = fmt::format("{} use{} of garbage outside your own code", count, count == 1 ? "" : "s");
        rows.push_back(std::move(uses));
    }
    return rows;
}

} // namespace sleuth
