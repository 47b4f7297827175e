#include "core/present/exports/junit.h"

#include "core/model/suite.h"
#include "core/present/exports/escape.h"
#include "core/present/terminal/origin_text.h"
#include "core/present/terminal/terminal.h"
#include "core/present/words/group_text.h"
#include "core/present/words/subject.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

struct TestCase {
    std::string name;
    /// "failure", "error", "skipped", or empty if it passed.
    std::string ending;
    std::string type;
    std::string message;
    std::string text;
    SourceLine at;
    double seconds = 0;
};

TestCase verdictOf(const Case& found, const FailOn& failOn) {
    TestCase verdict{.name = "verdict",
                     .message = sentenceOf(found.reason),
                     .text = terminalReport(found, {}),
                     .seconds = found.seconds};
    const int status = failOn.exitStatus(found);
    const std::vector<FindingGroup> groups = groupFindings(found);
    const auto failing = std::ranges::find_if(groups, [&](const FindingGroup& group) { return failOn.fails(group); });
    if (status == inconclusiveStatus) {
        verdict.ending = "error";
        verdict.type = "inconclusive";
    } else if (failing != groups.end()) {
        verdict.ending = "failure";
        verdict.type = wordsFor(failing->cause).name;
        if (failing != groups.begin())
            verdict.message = summaryOf(*failing);
        if (failing->origin && failing->origin->culprit)
            verdict.at = failing->origin->culprit->at;
    } else if (failOn.failsOnNonFinite(found)) {
        verdict.ending = "failure";
        verdict.type = wordsFor(Cause::NonFinite).name;
    }
    return verdict;
}

void addFinding(TestCase& test, const RunFinding& finding, const FailOn& failOn) {
    test.text += describe(finding) + "\n";
    for (const auto& [conditions, text] : exampleOf(finding))
        test.text += fmt::format("  {}: {}\n", conditions, text);
    if (finding.origin)
        test.text += originText(*finding.origin, {});
    if (failOn.fails(finding) && (test.ending.empty() || test.ending == "skipped" || test.type == "baseline")) {
        test.ending = "failure";
        test.type = wordsFor(finding.cause).name;
        test.message = describe(finding);
    }
}

std::vector<TestCase> testsOf(const Case& found, const FailOn& failOn) {
    std::map<std::string, TestCase> tests;
    for (const TestReport& report : testReports(found)) {
        const auto& inBaseline = found.runs.front()->tests;
        const TestResult result = inBaseline.contains(report.name) ? inBaseline.at(report.name) : TestResult{};
        TestCase& test = tests[report.name] = {.type = "baseline", .message = result.message, .at = result.at};
        if (fails(result) || result.outcome == "skipped") {
            test.ending = result.outcome == "failed" ? "failure" : result.outcome;
        } else if (report.standing == TestReport::Standing::Untested) {
            test.ending = "skipped";
            test.message = "It " + report.reason + ".";
        }
    }
    for (const CaptureReport& report : found.captures) {
        // What a test probes is captured as TEST::NAME, and both may hold "::".
        const std::string& name = report.capture.name;
        auto test = tests.end();
        for (auto end = name.find("::"); end != std::string::npos && test == tests.end();
             end = name.find("::", end + 1))
            test = tests.find(name.substr(0, end));
        for (const Finding& finding : report.findings)
            if (test != tests.end() && failOn.fails(finding))
                test->second = {.ending = "failure",
                                .type = std::string(wordsFor(finding.cause).name),
                                .message =
                                    fmt::format("In `{}`, {}", report.capture.name, describe(finding, report.capture))};
    }
    for (const RunFinding& finding : found.findings)
        if (finding.in == RunFinding::In::Test)
            addFinding(tests[finding.test], finding, failOn);
    std::vector<TestCase> all{verdictOf(found, failOn)};
    for (auto& [name, test] : tests) {
        test.name = name;
        all.push_back(std::move(test));
    }
    return all;
}

std::string toXml(const TestCase& test, const std::string& suite) {
    std::string xml = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", escapeMarkup(suite),
                                  escapeMarkup(test.name), test.seconds);
    if (test.at.known())
        xml += fmt::format(R"( file="{}" line="{}")", escapeMarkup(test.at.file), test.at.line);
    xml += ">";
    // Not every reader shows those attributes.
    const std::string place = test.at.known() ? fmt::format("{}:{}\n", test.at.file, test.at.line) : "";
    if (!test.ending.empty())
        xml += fmt::format(R"(<{0}{1} message="{2}">{3}</{0}>)", test.ending,
                           test.ending == "skipped" ? "" : fmt::format(R"( type="{}")", test.type),
                           escapeMarkup(test.message), escapeMarkup(place + test.text));
    else if (!test.text.empty())
        xml += "<system-out>" + escapeMarkup(test.text) + "</system-out>";
    return xml + "</testcase>\n";
}

std::string countsOf(const std::vector<TestCase>& tests) {
    const auto count = [&](const char* ending) { return std::ranges::count(tests, ending, &TestCase::ending); };
    double seconds = 0;
    for (const TestCase& test : tests)
        seconds += test.seconds;
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", tests.size(),
                       count("failure"), count("error"), count("skipped"), seconds);
}

} // namespace

std::string junitReport(std::span<const Case> cases, const FailOn& failOn) {
    const bool namesAreUnique = std::ranges::all_of(cases, [&](const Case& found) {
        return std::ranges::count(cases, found.scenario.name, [](const Case& each) { return each.scenario.name; }) == 1;
    });
    std::string suites;
    std::vector<TestCase> all;
    for (const Case& found : cases) {
        std::string name = subjectWordsFor(found).suite;
        if (!namesAreUnique)
            name += " on " + found.environment.python;
        const std::vector<TestCase> tests = testsOf(found, failOn);
        suites += fmt::format("  <testsuite name=\"{}\" {}>\n    <properties>", escapeMarkup(name), countsOf(tests));
        std::map<std::string, std::string> properties = found.environment.libraries;
        properties["tensorsleuth"] = TENSORSLEUTH_VERSION;
        if (!found.environment.python.empty())
            properties["python"] = found.environment.pythonVersion;
        for (const auto& [key, value] : properties)
            suites += fmt::format(R"(<property name="{}" value="{}"/>)", escapeMarkup(key), escapeMarkup(value));
        suites += "</properties>\n";
        for (const TestCase& test : tests)
            suites += toXml(test, name);
        suites += "  </testsuite>\n";
        all.insert(all.end(), tests.begin(), tests.end());
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tensorsleuth\" {}>\n{}</testsuites>\n",
        countsOf(all), suites);
}

} // namespace sleuth
