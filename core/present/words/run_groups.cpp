#include "core/present/words/run_groups.h"

#include "core/present/words/short_names.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostExplainedKinds = 12;
constexpr std::size_t mostExplainedNumbers = 8;

std::string outcomeOfTest(const Run& run, const std::string& test) {
    const auto result = run.tests.find(test);
    return result == run.tests.end() ? "not reached" : result->second.outcome;
}

bool haveSameText(const Run& left, const Run& right) {
    return left.standardOutput == right.standardOutput && left.standardError == right.standardError &&
           left.writtenText == right.writtenText;
}

bool haveSameResult(const Run& left, const Run& right, const ResultOfInterest& result) {
    if (!left.outcome.sameAs(right.outcome) || (result.text && !haveSameText(left, right)) ||
        outcomeOfTest(left, result.test) != outcomeOfTest(right, result.test))
        return false;
    const Capture* ours = left.find(result.capture);
    const Capture* theirs = right.find(result.capture);
    return ours && theirs ? ours->value == theirs->value : ours == theirs;
}

template <typename Same>
std::vector<RunGroup> groupedBy(std::span<const RunPtr> runs, const Same& same, std::vector<RunGroup> groups = {}) {
    for (const RunPtr& run : runs) {
        const auto group = std::ranges::find_if(groups, [&](const RunGroup& each) { return same(*each[0], *run); });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(run);
    }
    return groups;
}

std::vector<RunGroup> groupedByConditions(const RunGroup& group) {
    return groupedBy(group, [](const Run& left, const Run& right) { return labelOf(left) == labelOf(right); });
}

std::string roughCount(std::uint64_t count) {
    if (count < 100'000)
        return std::to_string(count);
    return count < 10'000'000 ? fmt::format("{}k", count / 1000) : fmt::format("{}M", count / 1'000'000);
}

std::string whatWasDoneTo(const Run& run) {
    if (!run.savedAs.empty())
        return run.savedAs;
    if (run.conditions.process == Process::Natural)
        return "natural, as you would run it yourself, with nothing held fixed";
    if (run.conditions == Conditions())
        return "the baseline, in which unwritten memory holds zeros, and seeds, threads and the clock are held fixed";
    return "like the baseline, except: " + labelOf(run);
}

} // namespace

ResultOfInterest resultOfInterest(const Case* found, const CaptureReport* report, const RunFinding* finding) {
    const bool isOnlyInText = found && finding && finding->isInText() && !leadingCapture(*found);
    return {report ? report->capture.name : "", finding ? finding->test : "",
            isOnlyInText || (!report && (!finding || finding->isInText()))};
}

std::vector<RunGroup> groupRuns(std::span<const RunPtr> runs, const ResultOfInterest& result,
                                std::vector<RunGroup> known) {
    std::vector<RunPtr> fresh(runs.begin(), runs.end());
    for (RunGroup& group : known)
        std::erase_if(group, [&](const RunPtr& run) { return std::erase(fresh, run) == 0; });
    std::erase_if(known, [](const RunGroup& group) { return group.empty(); });
    const auto same = [&](const Run& left, const Run& right) { return haveSameResult(left, right, result); };
    std::vector<RunGroup> groups = groupedBy(fresh, same, std::move(known));
    for (RunGroup& group : groups)
        std::ranges::sort(group, {}, &Run::number);
    std::ranges::sort(groups, {}, [](const RunGroup& group) { return group.front()->number; });
    return groups;
}

RunPtr runToShow(const RunGroup& group, const RunPtr& shown, const RunPtr& reference) {
    for (const RunPtr& run : {shown, reference})
        if (std::ranges::count(group, run) > 0)
            return run;
    return group.front();
}

std::string describeResult(const Run& run, const Run& reference, const ResultOfInterest& result,
                           std::uint64_t differing) {
    // A suite finishes whatever its tests do.
    if (!result.test.empty())
        return "test " + outcomeOfTest(run, result.test);
    if (run.outcome.kind == Outcome::Kind::Raised)
        return "raised " + run.outcome.what;
    constexpr std::array endings{"finished", "raised", "exited early", "crashed", "timed out", "printed too much"};
    if (!run.outcome.finished() || !reference.outcome.finished())
        return endings.at(static_cast<std::size_t>(run.outcome.kind));
    if (differing > 0)
        return differing == 1 ? "1 element differs" : roughCount(differing) + " elements differ";
    const Capture* ours = run.find(result.capture);
    const Capture* theirs = reference.find(result.capture);
    if (!ours != !theirs)
        return ours ? "the reference lacks it" : "not captured";
    if (ours && (ours->value.shape != theirs->value.shape || ours->value.dtype() != theirs->value.dtype()))
        return "another shape or dtype";
    if (ours && ours->value != theirs->value)
        return "stored differently";
    return result.text && !haveSameText(run, reference) ? "the text differs" : "same as the reference";
}

std::string runNumbers(const RunGroup& group, std::size_t mostParts) {
    std::vector<std::string> parts;
    std::size_t first = 0;
    while (first < group.size() && parts.size() < mostParts) {
        std::size_t last = first;
        while (last + 1 < group.size() && group[last + 1]->number == group[last]->number + 1)
            ++last;
        const bool isRange = last - first >= 2;
        parts.push_back(std::to_string(group[first]->number) +
                        (isRange ? fmt::format("–{}", group[last]->number) : ""));
        first = isRange ? last + 1 : first + 1;
    }
    const std::size_t rest = group.size() - first;
    if (rest == 1)
        parts.push_back(std::to_string(group.back()->number));
    return fmt::format("{}{}", fmt::join(parts, ", "), rest > 1 ? fmt::format(" and {} more", rest) : "");
}

std::string runsTitle(const RunGroup& group, std::size_t mostParts) {
    return (group.size() == 1 ? "Run " : "Runs ") + runNumbers(group, mostParts);
}

std::string describeRuns(const RunGroup& group) {
    std::vector<std::string> labels;
    for (const RunGroup& alike : groupedByConditions(group))
        labels.push_back(conditionsText(*alike.front()));
    // Only the first may have room, and a run that varies much at once says least about why.
    std::ranges::stable_sort(labels, {}, [](const std::string& label) { return std::ranges::count(label, ','); });
    return fmt::format("{}: {}", group.size() == 1 ? runsTitle(group, 1) : fmt::format("{} runs", group.size()),
                       fmt::join(labels, "; "));
}

std::string explainRuns(const RunGroup& group) {
    const std::vector<RunGroup> kinds = groupedByConditions(group);
    std::vector<std::string> lines;
    for (const RunGroup& alike : std::span(kinds).first(std::min(kinds.size(), mostExplainedKinds)))
        lines.push_back(runsTitle(alike, mostExplainedNumbers) + ": " + whatWasDoneTo(*alike.front()));
    if (kinds.size() > mostExplainedKinds)
        lines.push_back(fmt::format("and {} more kinds of run", kinds.size() - mostExplainedKinds));
    return fmt::format("{}", fmt::join(lines, "\n"));
}

} // namespace sleuth
