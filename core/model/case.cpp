#include "core/model/case.h"

#include "core/model/faults.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace sleuth {
namespace {

std::string dependence(Cause cause, bool rounding) {
    return std::string(wordsFor(cause).dependsOn) + (rounding ? ", starting within rounding" : "");
}

/// For the causes that are no factor, on which nothing can be said to depend.
std::string describeMismatch(const Finding& finding, const Capture& capture) {
    const char* from = finding.cause == Cause::Wrong ? "from the expected answer" : "between the files";
    const std::uint64_t count = finding.elements.count();
    if (count == 0 && !finding.reshaped)
        return finding.cause == Cause::Wrong ? "it was expected, and never captured" : "some of the files lack it";
    if (count == 0)
        return fmt::format("the shape or dtype differs {}", from);
    const std::uint64_t total = elementCount(capture.value.shape);
    if (total == 1)
        return fmt::format("the value differs {}", from);
    if (count == total)
        return fmt::format("all {} elements differ {}", total, from);
    return fmt::format("{} of {} elements {} {}", count, total, count == 1 ? "differs" : "differ", from);
}

} // namespace

std::string_view nameOf(Verdict verdict) {
    return verdict == Verdict::Stable ? "stable" : verdict == Verdict::Diverges ? "diverges" : "inconclusive";
}

std::string_view nameOf(RunFinding::In in) {
    return std::array{"text", "outcome", "heap", "test", "file"}.at(static_cast<std::size_t>(in));
}

std::string_view nounFor(RunFinding::In in) {
    return std::array{"printed text", "outcome", "stray write", "test", "written file"}.at(
        static_cast<std::size_t>(in));
}

bool differsHarmlessly(const CaptureReport& report) {
    return std::ranges::count(report.noted, Cause::NonFinite, &Finding::cause) < std::ssize(report.noted);
}

bool Case::hasTested(Cause cause) const {
    return std::ranges::count(tested, cause) > 0;
}

std::vector<Message> notesOf(const Case& found) {
    std::vector<Message> notes = found.notes;
    // An older release's sentence stands for its doubts, and memcheck has a section of its own.
    for (const Doubt& doubt : found.doubts)
        if (!found.reason.isQuote() && !doubt.isMemchecks() && !found.reason.mentions(doubt.why))
            notes.push_back(doubt.why);
    return notes;
}

std::vector<std::string> noteSentences(const Case& found, Audience audience) {
    std::vector<std::string> sentences;
    for (const Message& note : notesOf(found))
        sentences.push_back(sentenceOf(note, audience));
    return sentences;
}

std::vector<std::pair<std::string, std::string>> ledgerLines(const Case& found, Audience audience) {
    const Ledger& ledger = found.ledger;
    std::vector<std::pair<std::string, std::string>> lines;
    for (const auto& [title, entries] : {std::pair{"Compared", &ledger.compared},
                                         {"Not compared", &ledger.notCompared},
                                         {"Varied", &ledger.varied},
                                         {"Not varied", &ledger.notVaried}}) {
        std::string words;
        for (const Message& entry : *entries)
            words += (words.empty() ? "" : "; ") + inWords(entry, audience);
        if (!words.empty())
            lines.emplace_back(title, std::move(words));
    }
    return lines;
}

std::vector<OriginPtr> originsOf(const Case& found) {
    std::vector<OriginPtr> origins;
    const auto add = [&](const auto& finding) {
        if (finding.origin && std::ranges::count(origins, finding.origin) == 0)
            origins.push_back(finding.origin);
    };
    if (const CaptureReport* leading = leadingCapture(found))
        std::ranges::for_each(leading->findings, add);
    forEachFinding(found, add);
    if (found.nonFiniteOrigin)
        origins.push_back(found.nonFiniteOrigin);
    return origins;
}

std::tuple<bool, bool, bool> leadingRank(const Finding& finding, const Capture& capture) {
    const bool isSource = finding.origin && finding.origin->source == capture.name;
    return {finding.elements.empty(), !isSource, capture.role == Role::Leftover};
}

const CaptureReport* leadingCapture(const Case& found) {
    const CaptureReport* leading = nullptr;
    std::tuple<bool, Cause, std::tuple<bool, bool, bool>> least;
    for (const CaptureReport& report : found.captures) {
        for (const Finding& finding : report.findings) {
            const decltype(least) rank{!isFault(finding), finding.cause, leadingRank(finding, report.capture)};
            if (!leading || rank < least) {
                leading = &report;
                least = rank;
            }
        }
    }
    if (hasFault(found) || found.nonFinite.empty())
        return leading;
    const auto spoiled = std::ranges::find_if(found.captures, [](const CaptureReport& report) {
        return std::ranges::count(report.noted, Cause::NonFinite, &Finding::cause) > 0;
    });
    return spoiled == found.captures.end() ? leading : &*spoiled;
}

std::string typeText(const TensorValue& value) {
    return value.dtype().name() + " " + shapeText(value.shape) + (value.isSparse() ? " " + value.layout : "");
}

std::string nameAndPlace(const Capture& capture) {
    std::string place = capture.at.known() ? describe(capture.at) : "";
    if (capture.worker != 0)
        place += (place.empty() ? "" : ", ") + processOf(capture);
    return fmt::format("`{}`{}", plainNameOf(capture), place.empty() ? "" : " (" + place + ")");
}

std::string describe(const Finding& finding, const Capture& capture) {
    if (wordsFor(finding.cause).dependsOn.empty())
        return describeMismatch(finding, capture);
    const std::string cause = dependence(finding.cause, finding.rounding);
    const std::uint64_t count = finding.elements.count();
    if (count == 0 && !finding.reshaped)
        return "whether your script reaches it depends on " + cause;
    if (count == 0)
        return fmt::format("the {} depends on {}", capture.value.isSparse() ? "sparse structure" : "shape or dtype",
                           cause);
    const std::uint64_t total = elementCount(capture.value.shape);
    if (finding.cause == Cause::NonFinite)
        return total == 1 ? "the value is NaN or inf"
                          : fmt::format("{} of {} elements {} NaN or inf", count, total, count == 1 ? "is" : "are");
    if (total == 1)
        return "the value depends on " + cause;
    if (count == total)
        return fmt::format("all {} elements depend on {}", total, cause);
    return fmt::format("{} of {} elements {} on {}", count, total, count == 1 ? "depends" : "depend", cause);
}

std::string describe(const RunFinding& finding) {
    const std::string cause = dependence(finding.cause, finding.rounding);
    if (finding.isInText())
        return (finding.in == RunFinding::In::Text ? "The printed text depends on " : "A written file depends on ") +
               cause;
    if (finding.in == RunFinding::In::Heap)
        return "Your script " + finding.variedText;
    if (finding.in == RunFinding::In::Test)
        return fmt::format("The outcome of `{}` depends on {}", finding.test, cause);
    const bool variedFinished = finding.example.varied->outcome.finished();
    return fmt::format("How the run ends depends on {}: one run {}", cause,
                       variedFinished ? finding.referenceText : finding.variedText);
}

std::string describe(const Environment& environment) {
    std::string text;
    if (!environment.python.empty())
        text =
            fmt::format("{} ({}): Python {}", environment.python, environment.pythonChoice, environment.pythonVersion);
    for (auto library = environment.libraries.rbegin(); library != environment.libraries.rend(); ++library)
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", library->first, library->second);
    return text;
}

} // namespace sleuth
