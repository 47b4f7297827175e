#include "core/report/diff_report.h"

#include "core/report/exit_status.h"
#include "core/report/json_parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostListed = 4;
constexpr std::array fateWords{"remains", "only silenced", "new", "not tested", "cured"};

const char* wordsOf(Fate fate) {
    return fateWords.at(static_cast<std::size_t>(fate));
}

const Culprit* culpritOf(const FindingFate& finding) {
    return finding.origin && finding.origin->culprit ? &*finding.origin->culprit : nullptr;
}

/// One thing to mend has one fate: its worst member's. Without an origin, findings may be unrelated.
bool belongTogether(const FindingFate& one, const FindingFate& other) {
    return one.cause == other.cause && one.origin == other.origin &&
           (one.origin ? (one.fate == Fate::New) == (other.fate == Fate::New) : one.fate == other.fate);
}

Json toJson(const FindingFate& finding) {
    constexpr std::array places{"text", "outcome", "heap", "test"};
    const char* place = !finding.in             ? "capture"
                        : finding.inWrittenFile ? "file"
                                                : places.at(static_cast<std::size_t>(*finding.in));
    Json object{{"fate", nameOf(finding.fate)},
                {"cause", wordsFor(finding.cause).name},
                {"in", place},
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
    return {{"scenario", found.scenario.name}, {"verdict", nameOf(found.verdict)}, {"reason", found.reason}};
}

} // namespace

DiffReport::DiffReport(const Case& before, const Case& after)
    : before_(before), after_(after), fates_(traceFates(before, after)) {
    for (const FindingFate& finding : fates_) {
        const auto group =
            std::ranges::find_if(groups_, [&](const auto& each) { return belongTogether(*each[0], finding); });
        (group == groups_.end() ? groups_.emplace_back() : *group).push_back(&finding);
    }
    const auto rankOf = [](const FindingFate* finding) {
        return std::tuple(!finding->matters, finding->fate, !finding->checked);
    };
    for (auto& group : groups_)
        std::ranges::stable_sort(group, {}, rankOf);
    std::ranges::stable_sort(groups_, {}, [&](const auto& group) { return rankOf(group[0]); });
}

std::string DiffReport::summary() const {
    std::map<Fate, int> counts;
    for (const auto& group : groups_)
        ++counts[group[0]->fate];
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [fate, count] : counts)
        parts.push_back(fmt::format("{} {}", count, fate == Fate::Remains && count > 1 ? "remain" : wordsOf(fate)));
    return parts.empty() ? "Neither case has a finding." : fmt::format("Findings: {}.", fmt::join(parts, ", "));
}

int DiffReport::exitStatus() const {
    Fate worst = Fate::Cured;
    for (const FindingFate& finding : fates_)
        worst = finding.matters ? std::min(worst, finding.fate) : worst;
    if (worst < Fate::Untested)
        return failingFindingStatus;
    return worst == Fate::Untested ? inconclusiveStatus : FailOn({"faults"}).exitStatus(after_);
}

std::string DiffReport::text(const Style& style) const {
    std::string text = style.strong(summary()) + "\n";
    for (const auto& group : groups_) {
        const FindingFate& first = *group[0];
        const Verdict tone = first.fate == Fate::Cured      ? Verdict::Stable
                             : first.fate == Fate::Untested ? Verdict::Inconclusive
                                                            : Verdict::Diverges;
        const Culprit* culprit = culpritOf(first);
        text += fmt::format("\n{} {}{}\n", style.verdict(tone, fmt::format("{}:", wordsOf(first.fate))),
                            wordsFor(first.cause).name, culprit ? style.plain(", from " + describe(culprit->at)) : "");
        for (const FindingFate* member : std::span(group).first(std::min(group.size(), mostListed)))
            text +=
                style.plain(fmt::format("  {}{}{}{}", subjectOf(*member),
                                        member->fate == first.fate ? "" : fmt::format(" ({})", wordsOf(member->fate)),
                                        member->why.empty() ? "" : ": ", member->why)) +
                "\n";
        if (group.size() > mostListed)
            text += fmt::format("  and {} more\n", group.size() - mostListed);
    }
    text += "\n";
    for (const auto& [label, found] : {std::pair{"before", &before_}, {"after", &after_}})
        text += style.faint(fmt::format("{}: {}. {}", label, nameOf(found->verdict), found->reason)) + "\n";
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
    for (const FindingFate& finding : fates_)
        report["findings"].push_back(toJson(finding));
    return jsonText(report);
}

} // namespace sleuth
