#include "core/engine/judge/verdict.h"

#include "core/engine/judge/findings.h"
#include "core/engine/judge/notes.h"
#include "core/model/faults.h"
#include "core/model/suite.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

std::string failureOf(const Run& baseline, const Case& found) {
    const Outcome& outcome = baseline.outcome;
    const bool allAlike = std::ranges::all_of(
        found.runs, [&](const RunPtr& run) { return run->outcome.sameAs(outcome) || run->conditions.isAuxiliary(); });
    std::string failure = fmt::format("{} {}", allAlike ? "every run" : "the baseline run", describe(outcome));
    if (failure.ends_with('.'))
        failure.pop_back();
    if (outcome.kind == Outcome::Kind::TimedOut)
        return failure + "; if it needs longer, raise --timeout";
    if (outcome.what == "SIGKILL" || outcome.what == "MemoryError" || outcome.what == "OutOfMemoryError")
        return failure + "; try a smaller input, or --jobs 1";
    if (outcome.what == "ModuleNotFoundError")
        return fmt::format("{}; install it for {}, or name another interpreter with --python", failure,
                           found.environment.python);
    return failure;
}

/// Poison was only tried on a test as far as it came.
std::string doubtInSuite(const Case& found) {
    const Run& baseline = *found.runs.front();
    std::vector<std::string> failing;
    for (const auto& [name, result] : baseline.tests)
        if (fails(result))
            failing.push_back(name);
    if (!failing.empty())
        return fmt::format("what follows a failure is untested, and in the baseline {}`{}` {}",
                           failing.size() > 1 ? fmt::format("{} tests fail: ", failing.size()) : "", failing[0],
                           describe(baseline.tests.at(failing[0])));
    for (const RunPtr& run : found.runs)
        for (const auto& entry : baseline.tests)
            if (!run->conditions.isAuxiliary() && !run->tests.contains(entry.first))
                return fmt::format("`{}` did not run under these conditions: {}", entry.first,
                                   describe(run->conditions));
    const auto passed = [](const auto& entry) { return entry.second.outcome == "passed"; };
    return std::ranges::any_of(baseline.tests, passed) ? "" : "every test was skipped";
}

/// Why the absence of a fault would not mean that there is none; or nothing.
std::string doubt(const Evidence& evidence, const Case& found) {
    const Run& baseline = *evidence.comparer.baseline();
    if (baseline.readStandardInput)
        return "the scenario waits for standard input, which its runs do not get; have it read a file instead";
    // Poison was only tried on the baseline's course, so what lies past its failure is untested.
    if (!baseline.outcome.finished())
        return failureOf(baseline, found);
    if (std::string canary = failedCanary(*evidence.canaryRun); !canary.empty())
        return canary;

    const auto isResult = [](const auto& captured) { return captured.role != Role::Leftover; };
    const bool hasResults = std::ranges::any_of(baseline.captures, isResult);
    for (const Omission& omission : baseline.omissions)
        if (isResult(omission) || !hasResults)
            return fmt::format("`{}` was not tested: {}", omission.name, omission.reason);
    if (!baseline.tests.empty())
        return doubtInSuite(found);
    if (baseline.captures.empty()) {
        if ((baseline.standardOutput + baseline.standardError + baseline.writtenText).find_first_not_of(" \t\r\n") ==
            std::string::npos)
            return "nothing was captured or printed; print or save a result, or pass it to `tensorsleuth.probe`";
        if (evidence.comparer.masksPossibleResult())
            return "no tensor was captured, and what may be the printed result differs between identical runs";
    }
    return "";
}

std::string describeLeading(const Case& found) {
    const CaptureReport* leading = leadingCapture(found);
    const auto severity = [](const auto& finding) { return std::pair(!isFault(finding), finding.cause); };
    const auto worstOfRun = std::ranges::min_element(found.findings, {}, severity);
    const Finding* worst = leading ? &*std::ranges::min_element(leading->findings, {}, severity) : nullptr;
    if (!worst || (worstOfRun != found.findings.end() &&
                   (severity(*worstOfRun) < severity(*worst) ||
                    (worstOfRun->cause == worst->cause && worst->elements.empty() && worst->missing))))
        return describe(*worstOfRun) + pointAt(worstOfRun->origin);

    const Capture& capture = leading->capture;
    const std::string place = capture.at.known() ? fmt::format(" ({})", describe(capture.at)) : "";
    return fmt::format("In `{}`{}, {}", capture.name, place, describe(*worst, capture)) + pointAt(worst->origin);
}

std::string otherDivergingTests(const Case& found) {
    std::set<std::string> tests;
    for (const RunFinding& finding : found.findings)
        if (finding.in == RunFinding::In::Test)
            tests.insert(finding.test);
    return tests.size() < 2 ? ""
                            : fmt::format("; {} of {} tests diverge", tests.size(), found.runs.front()->tests.size());
}

/// The subject of "stayed the same".
std::string describeSteady(const Case& found) {
    if (const std::size_t tests = found.runs.front()->tests.size(); tests > 0)
        return tests == 1 ? "The test's outcome" : fmt::format("The outcomes of all {} tests", tests);
    const auto steady =
        std::ranges::count_if(found.captures, [](const CaptureReport& report) { return report.noted.empty(); });
    if (steady != std::ssize(found.captures))
        return "Every result";
    return steady == 0 ? "The printed text" : steady == 1 ? "The capture" : fmt::format("All {} captures", steady);
}

std::string deviceCaveat(const Run& baseline) {
    const std::string devices = devicesUsedIn(baseline);
    return devices.empty() ? "" : fmt::format("; the memory of the {} device was not varied", devices);
}

} // namespace

std::string failedCanary(const Run& run) {
    if (run.canaries.empty())
        return "the memory checks could not be verified, because the poisoned run " + describe(run.outcome);
    for (const auto& [allocator, showsFill] : run.canaries)
        if (!showsFill)
            return fmt::format("memory was not tested: a fresh block from {} did not hold our fill, so another "
                               "allocator is in use",
                               allocator);
    return "";
}

std::string pointAt(const OriginPtr& origin) {
    if (!origin || !origin->culprit)
        return "";
    const Culprit& culprit = *origin->culprit;
    return fmt::format("; look at {}{}", describe(culprit.at), culprit.op.empty() ? "" : " (" + culprit.op + ")");
}

void judge(const Evidence& evidence, const std::string& unfinished, Case& found) {
    collectFindings(evidence, found);
    found.complete = unfinished.empty();
    const bool canaryLives = failedCanary(*evidence.canaryRun).empty();
    for (const auto& [cause, factor] : evidence.factors)
        if (canaryLives || !isMemoryCause(cause))
            found.tested.push_back(cause);
    found.notes = writeNotes(evidence, found);

    const bool diverges = hasFinding(found, [](const auto&) { return true; });
    std::string obstacle = doubt(evidence, found);
    if (obstacle.empty())
        obstacle = unfinished;
    const auto differsWithoutCause = [](const CaptureReport& report) {
        return report.naturalRunsDiffering > 0 && report.findings.empty() && report.capture.role != Role::Leftover;
    };
    if (obstacle.empty() && (diverges ? std::ranges::any_of(found.captures, differsWithoutCause)
                                      : countDifferingNaturalRuns(evidence, found) > 0))
        obstacle = "natural runs differ from each other, and no factor that was varied explains it";

    const std::string caveat = deviceCaveat(*evidence.comparer.baseline());
    if (hasFault(found)) {
        found.verdict = Verdict::Diverges;
        found.reason = asSentence(describeLeading(found) + otherDivergingTests(found));
        if (!obstacle.empty())
            found.notes.push_back(asSentence(obstacle));
    } else if (!obstacle.empty()) {
        found.verdict = Verdict::Inconclusive;
        const bool memoryCleared = obstacle == unfinished && evidence.factors.contains(Cause::Uninitialized);
        found.reason = asSentence(memoryCleared ? std::string(memoryClearedBefore) + obstacle + caveat : obstacle);
    } else if (diverges) {
        found.verdict = Verdict::Diverges;
        found.reason =
            asSentence(describeLeading(found) + otherDivergingTests(found) + std::string(memoryClearedAfter) + caveat);
    } else {
        found.verdict = Verdict::Stable;
        found.reason =
            asSentence(fmt::format("{} stayed the same while {}memory, seeds and threads were varied in {} runs; that "
                                   "means repeatable, not correct{}",
                                   describeSteady(found), caveat.empty() ? "" : "main ", found.runs.size(), caveat));
    }
}

} // namespace sleuth
