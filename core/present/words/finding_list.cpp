#include "core/present/words/finding_list.h"

#include "core/engine/answers/expected.h"
#include "core/model/faults.h"
#include "core/model/groups.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

/// Without an origin, findings of one cause may be unrelated, so a few of them are listed each for itself.
constexpr std::size_t mostListedApart = 5;

template <typename AnyFinding>
std::string titleOf(const std::string& subject, const AnyFinding& finding) {
    return fmt::format("{}: {}{}", subject, wordsFor(finding.cause).name, finding.rounding ? " (rounding)" : "");
}

std::string pointerTo(const OriginPtr& origin) {
    return origin && origin->culprit ? " Look at " + describe(origin->culprit->at) + "." : "";
}

std::string headingOf(const RunFinding& finding) {
    if (finding.in == RunFinding::In::Test)
        return finding.test;
    std::string noun(nounFor(finding.in));
    noun[0] = static_cast<char>(noun[0] - 'a' + 'A');
    return noun;
}

FindingEntry entryOf(const FindingGroup& group, std::size_t member) {
    if (member >= group.captures.size()) {
        const RunFinding& finding = *group.ofRuns.at(member - group.captures.size());
        return {shadeOf(finding.cause),
                titleOf(headingOf(finding), finding),
                asSentence(describe(finding)) + pointerTo(finding.origin),
                nullptr,
                nullptr,
                &finding};
    }
    const auto& [report, finding] = group.captures[member];
    const std::string wrongValue = describeWrongValue(*finding, report->capture);
    return {shadeOf(finding->cause), titleOf(report->capture.name, *finding),
            asSentence(describe(*finding, report->capture) + (wrongValue.empty() ? "" : ": " + wrongValue)) +
                pointerTo(finding->origin),
            report, finding};
}

FindingEntry entryForRest(std::size_t count) {
    return {.title = fmt::format("{} more", count), .sentence = "The list of captures has every finding."};
}

std::vector<FindingEntry> entriesOf(const FindingGroup& group, std::size_t most, bool unfolded) {
    using Kind = FindingEntry::Kind;
    std::vector<FindingEntry> entries{entryOf(group, 0)};
    const bool folds = group.size() > 1 && (group.origin || group.size() > mostListedApart);
    if (folds)
        entries.push_back({.sentence = fmt::format("{} {} {}", unfolded ? "▾" : "▸",
                                                   group.origin ? "It also reaches" : "The same cause affects",
                                                   describeSpread(group)),
                           .kind = Kind::Fold});
    if (folds && !unfolded)
        return entries;
    // Those of the run as a whole are never left out, since the list of captures lacks them.
    const std::size_t leftOut = folds && group.captures.size() > most ? group.captures.size() - most : 0;
    for (std::size_t member = 1; member < group.size(); ++member) {
        if (member < most || member >= most + leftOut) {
            entries.push_back(entryOf(group, member));
            entries.back().kind = folds ? Kind::Member : Kind::Plain;
        }
    }
    if (leftOut > 0)
        entries.push_back(entryForRest(leftOut));
    return entries;
}

} // namespace

std::vector<FindingEntry> listFindings(const Case& found, std::size_t most, const std::set<std::size_t>& unfolded) {
    const std::vector<FindingGroup> groups = groupFindings(found);
    std::vector<FindingEntry> entries;
    for (std::size_t group = 0; group < std::min(groups.size(), most); ++group) {
        for (FindingEntry& entry : entriesOf(groups[group], most, unfolded.contains(group))) {
            entry.group = group;
            entries.push_back(std::move(entry));
        }
    }
    if (groups.size() > most)
        entries.push_back(entryForRest(groups.size() - most));
    if (const CaptureReport* spoiled = found.nonFinite.empty() || hasFault(found) ? nullptr : leadingCapture(found))
        if (const auto finding = std::ranges::find(spoiled->noted, Cause::NonFinite, &Finding::cause);
            finding != spoiled->noted.end())
            entries.insert(entries.begin(),
                           {shadeOf(Cause::NonFinite), titleOf(spoiled->capture.name, *finding),
                            asSentence(describe(*finding, spoiled->capture)) + pointerTo(finding->origin), spoiled,
                            &*finding});
    for (const std::string& note : noteSentences(found, Audience::Window))
        entries.push_back({.title = "Note", .sentence = note});
    return entries;
}

std::string briefOf(const FindingEntry& entry) {
    const OriginPtr& origin = entry.finding ? entry.finding->origin : entry.runFinding->origin;
    const std::string place = origin && origin->culprit ? describe(origin->culprit->at) : "";
    if (!entry.finding || entry.finding->elements.empty())
        return place.empty() ? "No line was confirmed" : "From " + place;
    const std::uint64_t all = elementCount(entry.report->capture.value.shape);
    return (all == 1 ? "Its one element" : fmt::format("{} of {} elements", entry.finding->elements.count(), all)) +
           (place.empty() ? "" : ", from " + place);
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
