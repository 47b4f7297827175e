#include "core/model/suite.h"

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

using Standing = TestReport::Standing;

/// A value probed in a test is captured as TEST::NAME.
std::string findingIn(const std::string& test, const Case& found) {
    for (const RunFinding& finding : found.findings)
        if (finding.in == RunFinding::In::Test && finding.test == test)
            return "has an outcome that depends on " + std::string(wordsFor(finding.cause).dependsOn);
    for (const CaptureReport& report : found.captures)
        if (!report.findings.empty() && report.capture.name.starts_with(test + "::"))
            return "probes a value in which " + describe(report.findings.front(), report.capture);
    return "";
}

TestReport reportOn(const std::string& test, const Case& found) {
    if (std::string finding = findingIn(test, found); !finding.empty())
        return {test, Standing::Diverges, std::move(finding)};
    for (const RunPtr& run : found.runs)
        if (!run->conditions.isAuxiliary() && !run->tests.contains(test))
            return {test, Standing::Untested, "did not run under these conditions: " + describe(run->conditions)};
    const TestResult& result = found.runs.front()->tests.at(test);
    if (result.outcome != "passed")
        return {test, fails(result) ? Standing::Fails : Standing::Skipped, describe(result)};
    const auto wasTested = [&](Cause cause) { return found.hasTested(cause); };
    if (!found.complete || !std::ranges::all_of(standardFactors, wasTested))
        return {test, Standing::Untested, "passed, but not every factor was tested"};
    return {test, Standing::Stable, "passed in every run"};
}

} // namespace

std::vector<TestReport> testReports(const Case& found) {
    std::set<std::string> names;
    for (const RunPtr& run : found.runs)
        if (!run->conditions.isAuxiliary())
            for (const auto& entry : run->tests)
                names.insert(entry.first);
    std::vector<TestReport> reports;
    reports.reserve(names.size());
    for (const std::string& name : names)
        reports.push_back(reportOn(name, found));
    return reports;
}

std::string describe(const TestResult& result) {
    std::string text = result.outcome == "skipped" ? "was skipped"
                       : result.outcome == "error" ? "had an error"
                                                   : result.outcome;
    if (result.at.known())
        text += " at " + describe(result.at);
    if (!result.message.empty())
        text += ": " + result.message.substr(0, result.message.find('\n'));
    return text;
}

} // namespace sleuth
