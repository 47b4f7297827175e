#include "core/present/terminal/diff_report.h"

#include "core/present/exports/json_parts.h"
#include "core/present/terminal/exit_status.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostListed = 4;
constexpr std::array statusWords{"remains", "only silenced", "new", "not tested", "cured"};

const char* wordsOf(FixStatus status) {
    return statusWords.at(static_cast<std::size_t>(status));
}

const Culprit* culpritOf(const TrackedFinding& finding) {
    return finding.origin && finding.origin->culprit ? &*finding.origin->culprit : nullptr;
}

/// One thing to mend has one status: its worst member's. Without an origin, findings may be unrelated.
bool belongTogether(const TrackedFinding& one, const TrackedFinding& other) {
    return one.cause == other.cause && one.origin == other.origin &&
           (one.origin ? (one.status == FixStatus::New) == (other.status == FixStatus::New)
                       : one.status == other.status);
}

Json toJson(const TrackedFinding& finding) {
    Json object{{"fate", nameOf(finding.status)},
                {"cause", wordsFor(finding.cause).name},
                {"in", finding.in ? nameOf(*finding.in) : "capture"},
                {"name", textOrNull(finding.name)},
                {"matters", finding.matters},
                {"checked", finding.checked},
                {"why", textOrNull(finding.why)},
                {"culprit", nullptr}};
    if (const Culprit* culprit = culpritOf(finding))
        object["culprit"] = {{"file", culprit->at.file}, {"line", culprit->at.line}};
    return object;
}

Json sideJson(const Case& found) {
    return {{"scenario", found.scenario.name},
            {"verdict", nameOf(found.verdict)},
            {"reason", sentenceOf(found.reason)},
            {"code", leadingCode(found.reason)}};
}

} // namespace

DiffReport::DiffReport(const Case& before, const Case& after)
    : before_(before), after_(after), tracked_(trackFindings(before, after)) {
    for (const TrackedFinding& finding : tracked_) {
        const auto group =
            std::ranges::find_if(groups_, [&](const auto& each) { return belongTogether(*each[0], finding); });
        (group == groups_.end() ? groups_.emplace_back() : *group).push_back(&finding);
    }
    const auto rankOf = [](const TrackedFinding* finding) {
        return std::tuple(!finding->matters, finding->status, !finding->checked);
    };
    for (auto& group : groups_)
        std::ranges::stable_sort(group, {}, rankOf);
    std::ranges::stable_sort(groups_, {}, [&](const auto& group) { return rankOf(group[0]); });
}

std::string DiffReport::summary() const {
    std::map<FixStatus, int> counts;
    for (const auto& group : groups_)
        ++counts[group[0]->status];
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts)
        parts.push_back(
            fmt::format("{} {}", count, status == FixStatus::Remains && count > 1 ? "remain" : wordsOf(status)));
    return parts.empty() ? "Neither case has a finding." : fmt::format("Findings: {}.", fmt::join(parts, ", "));
}

int DiffReport::exitStatus() const {
    FixStatus worst = FixStatus::Cured;
    for (const TrackedFinding& finding : tracked_)
        worst = finding.matters ? std::min(worst, finding.status) : worst;
    if (worst < FixStatus::Untested)
        return failingFindingStatus;
    return worst == FixStatus::Untested ? inconclusiveStatus : FailOn({"faults"}).exitStatus(after_);
}

std::string DiffReport::text(const Style& style) const {
    std::string text = style.strong(summary()) + "\n";
    for (const auto& group : groups_) {
        const TrackedFinding& first = *group[0];
        const Verdict tone = first.status == FixStatus::Cured      ? Verdict::Stable
                             : first.status == FixStatus::Untested ? Verdict::Inconclusive
                                                                   : Verdict::Diverges;
        const Culprit* culprit = culpritOf(first);
        text += fmt::format("\n{} {}{}\n", style.verdict(tone, fmt::format("{}:", wordsOf(first.status))),
                            wordsFor(first.cause).name, culprit ? style.plain(", from " + describe(culprit->at)) : "");
        for (const TrackedFinding* member : std::span(group).first(std::min(group.size(), mostListed)))
            text += style.plain(
                        fmt::format("  {}{}{}{}", subjectOf(*member),
                                    member->status == first.status ? "" : fmt::format(" ({})", wordsOf(member->status)),
                                    member->why.empty() ? "" : ": ", member->why)) +
                    "\n";
        if (group.size() > mostListed)
            text += fmt::format("  and {} more\n", group.size() - mostListed);
    }
    text += "\n";
    for (const auto& [label, found] : {std::pair{"before", &before_}, {"after", &after_}})
        text += style.faint(fmt::format("{}: {}. {}", label, nameOf(found->verdict), sentenceOf(found->reason))) + "\n";
    const Environment& then = before_.environment;
    const Environment& now = after_.environment;
    if (then.libraries != now.libraries || then.pythonVersion != now.pythonVersion)
        text += style.faint(fmt::format("The versions differ too: {}; then {}.", describe(then), describe(now))) + "\n";
    if (then.cpuFeatures != now.cpuFeatures)
        text += style.faint("The CPUs differ too, so other kernels may have run.") + "\n";
    return text;
}

std::string DiffReport::json() const {
    Json report{{"format", 1},
                {"reason", summary()},
                {"before", sideJson(before_)},
                {"after", sideJson(after_)},
                {"findings", Json::array()}};
    for (const TrackedFinding& finding : tracked_)
        report["findings"].push_back(toJson(finding));
    return jsonText(report);
}

} // namespace sleuth
