#include "core/engine/judge/doubts.h"

#include "core/engine/judge/notes.h"
#include "core/model/catalogue.h"
#include "core/model/faults.h"
#include "core/model/suite.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

bool isAside(const Run& run, const Run& baseline) {
    return run.conditions.isAuxiliary() || !run.conditions.isSameProgramAs(baseline.conditions);
}

Message failureOf(const Run& baseline, const Case& found) {
    const Outcome& outcome = baseline.outcome;
    const bool allAlike = std::ranges::all_of(
        found.runs, [&](const RunPtr& run) { return run->outcome.sameAs(outcome) || isAside(*run, baseline); });
    std::string failure = fmt::format("{} {}", allAlike ? "every run" : "the baseline run", describe(outcome));
    if (failure.ends_with('.'))
        failure.pop_back();
    if (found.crash && !found.crash->op.empty())
        failure += " (" + found.crash->op + ")";
    if (outcome.kind == Outcome::Kind::TimedOut)
        return say("timed-out", failure);
    if (outcome.what == "SIGKILL" || outcome.what == "MemoryError" || outcome.what == "OutOfMemoryError")
        return say("out-of-memory", failure);
    if (outcome.what == "ModuleNotFoundError")
        return say("module-missing", failure, found.environment.python);
    return say("run-failed", failure);
}

/// Whether the text has numbers, and every one of them follows the clock.
bool printsOnlyTimings(const Evidence& evidence) {
    const TextMask& timings = evidence.comparer.timings().text();
    return !timings.empty() && std::ranges::none_of(allStreams, [&](Stream stream) {
        return timings.reachIn(textOf(*evidence.comparer.baseline(), stream)).leavesANumber;
    });
}

/// Poison was only tried on a test as far as it came.
Message doubtInSuite(const Case& found) {
    const Run& baseline = *found.runs.front();
    std::vector<std::string> failing;
    for (const auto& [name, result] : baseline.tests)
        if (fails(result))
            failing.push_back(name);
    if (!failing.empty())
        return say("test-fails", failing.size() > 1 ? fmt::format("{} tests fail: ", failing.size()) : "", failing[0],
                   describe(baseline.tests.at(failing[0])));
    for (const RunPtr& run : found.runs)
        for (const auto& entry : baseline.tests)
            if (!isAside(*run, baseline) && !run->tests.contains(entry.first))
                return say("test-not-reached", entry.first, describe(run->conditions));
    const auto passed = [](const auto& entry) { return entry.second.outcome == "passed"; };
    return std::ranges::any_of(baseline.tests, passed) ? Message() : say("all-tests-skipped");
}

} // namespace

Message doubtAboutRuns(const Evidence& evidence, const Case& found) {
    const Run& baseline = *evidence.comparer.baseline();
    if (baseline.readStandardInput)
        return say("waits-for-input");
    // Poison was only tried on the baseline's course, so what lies past its failure is untested.
    if (!baseline.outcome.finished())
        return joinClauses({failureOf(baseline, found), baseline.hindrance});
    if (Message canary = failedCanary(*evidence.canaryRun); !canary.empty())
        return canary;

    const auto isResult = [](const auto& captured) { return captured.role != Role::Leftover; };
    const bool hasResults = std::ranges::any_of(baseline.captures, isResult);
    for (const Omission& omission : baseline.omissions)
        if (isResult(omission) || !hasResults)
            return say("result-omitted", omission.name, omission.reason);
    if (!baseline.tests.empty())
        return doubtInSuite(found);
    if (baseline.captures.empty()) {
        if ((baseline.standardOutput + baseline.standardError + baseline.writtenText).find_first_not_of(" \t\r\n") ==
            std::string::npos)
            return say("no-result");
        if (printsOnlyTimings(evidence))
            return say("only-timings");
    }
    return {};
}

Message doubtAboutNaturalRuns(const Evidence& evidence, const Case& found) {
    const auto differsWithoutCause = [](const CaptureReport& report) {
        return report.naturalRunsDiffering > 0 && report.findings.empty() && report.capture.role != Role::Leftover;
    };
    const bool isUnexplained = hasFinding(found, [](const auto&) { return true; })
                                   ? std::ranges::any_of(found.captures, differsWithoutCause)
                                   : countDifferingNaturalRuns(evidence, found) > 0;
    return isUnexplained ? say("natural-runs-unexplained") : Message();
}

Message failedCanary(const Run& run) {
    if (run.canaries.empty())
        return say("canary-unread", describe(run.outcome));
    for (const auto& [allocator, showsFill] : run.canaries)
        if (!showsFill)
            return say("other-allocator", allocator);
    return {};
}

} // namespace sleuth
