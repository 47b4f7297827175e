#include "core/view/finding_list.h"

#include "core/analysis/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::array subjects{"Printed text", "Outcome", "Stray write"};

template <typename AnyFinding>
std::string titleOf(const std::string& subject, const AnyFinding& finding) {
    return fmt::format("{}: {}{}", subject, wordsFor(finding.cause).name, finding.rounding ? " (rounding)" : "");
}

std::string pointerTo(const OriginPtr& origin) {
    return origin && origin->culprit ? " Look at " + describe(origin->culprit->at) + "." : "";
}

/// In the order of `leadingCapture`, so that the first entry is the one that the verdict names.
std::tuple<bool, Cause, int, bool> rankOf(const FindingEntry& entry) {
    if (entry.runFinding)
        return {!isFault(*entry.runFinding), entry.runFinding->cause, 1, false};
    return {!isFault(*entry.finding), entry.finding->cause, entry.finding->elements.empty() ? 2 : 0,
            entry.report->capture.role == Role::Leftover};
}

} // namespace

std::vector<FindingEntry> listFindings(const Case& found, std::size_t most) {
    std::vector<FindingEntry> entries;
    for (const CaptureReport& report : found.captures)
        for (const Finding& finding : report.findings)
            entries.push_back({shadeOf(finding.cause), titleOf(report.capture.name, finding),
                               asSentence(describe(finding, report.capture)) + pointerTo(finding.origin), &report,
                               &finding});
    for (const RunFinding& finding : found.findings)
        entries.push_back(
            {shadeOf(finding.cause),
             titleOf(finding.inWrittenFile ? "Written file" : subjects.at(static_cast<std::size_t>(finding.in)),
                     finding),
             asSentence(describe(finding)) + pointerTo(finding.origin), nullptr, nullptr, &finding});
    std::ranges::stable_sort(entries, {}, rankOf);
    if (const std::size_t count = entries.size(); count > most) {
        entries.resize(most);
        entries.push_back(
            {.title = fmt::format("{} more", count - most), .sentence = "The list of captures has every finding."});
    }
    for (const std::string& note : found.notes)
        entries.push_back({.title = "Note", .sentence = note});
    return entries;
}

std::string explain(const Origin& origin) {
    return origin.explanation + (origin.culprit && !origin.culprit->hint.empty() ? " " + origin.culprit->hint : "");
}

std::string adviceFor(const Case& found) {
    const std::vector<FindingEntry> entries = listFindings(found, 1);
    const auto adviceOn = [](const auto& finding) {
        return finding.origin ? explain(*finding.origin)
                              : std::string(finding.rounding ? "" : wordsFor(finding.cause).advice);
    };
    if (!entries.empty() && entries[0].finding)
        return adviceOn(*entries[0].finding);
    return !entries.empty() && entries[0].runFinding ? adviceOn(*entries[0].runFinding) : "";
}

} // namespace sleuth
