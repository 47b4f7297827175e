#include "core/model/groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace sleuth {

std::vector<FindingGroup> groupFindings(const Case& found) {
    std::vector<FindingGroup> groups;
    const auto groupOf = [&](const auto& finding) -> FindingGroup& {
        for (FindingGroup& group : groups)
            if (group.cause == finding.cause && group.rounding == finding.rounding && group.origin == finding.origin)
                return group;
        return groups.emplace_back(FindingGroup{finding.cause, finding.rounding, finding.origin});
    };
    for (const CaptureReport& report : found.captures)
        for (const Finding& finding : report.findings)
            groupOf(finding).captures.push_back({&report, &finding});
    for (const RunFinding& finding : found.findings)
        groupOf(finding).ofRuns.push_back(&finding);

    const auto rankOf = [](const FindingGroup::InCapture& member) {
        return leadingRank(*member.finding, member.report->capture);
    };
    for (FindingGroup& group : groups)
        if (const auto best = std::ranges::min_element(group.captures, {}, rankOf); best != group.captures.end())
            std::rotate(group.captures.begin(), best, best + 1);
    std::ranges::stable_sort(groups, {}, [&](const FindingGroup& group) {
        return std::tuple(!isFault(group), group.cause, group.captures.empty(),
                          group.captures.empty() ? std::tuple(true, true, true) : rankOf(group.captures[0]));
    });
    return groups;
}

std::string describeSpread(const FindingGroup& group) {
    std::vector<std::string> parts;
    if (const std::size_t count = group.captures.size(); count > 1)
        parts.push_back(fmt::format("{} more {}", count - 1, count == 2 ? "capture" : "captures"));
    std::size_t tests = 0;
    for (const RunFinding* finding : std::span(group.ofRuns).subspan(group.captures.empty() ? 1 : 0)) {
        if (finding->in == RunFinding::In::Test)
            ++tests;
        else if (finding->isInText())
            parts.emplace_back(finding->in == RunFinding::In::Text ? "the printed text" : "a written file");
        else
            parts.emplace_back(finding->in == RunFinding::In::Heap ? "a stray write" : "how the run ends");
    }
    if (tests > 0)
        parts.push_back(fmt::format("{} {}", tests, tests == 1 ? "test" : "tests"));
    if (parts.size() < 2)
        return parts.empty() ? "" : parts[0];
    return fmt::format("{} and {}", fmt::join(std::span(parts).first(parts.size() - 1), ", "), parts.back());
}

} // namespace sleuth
