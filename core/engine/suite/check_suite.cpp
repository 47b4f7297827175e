#include "core/engine/suite/check_suite.h"

#include "core/engine/difference/difference.h"
#include "core/engine/suite/owners.h"
#include "core/engine/suite/screen.h"
#include "core/engine/suite/test_case.h"
#include "core/launch/fork_server.h"
#include "core/launch/output.h"
#include "core/model/catalogue.h"
#include "core/model/faults.h"
#include "core/model/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace sleuth {
namespace {

using Tests = std::vector<std::string>;

/// Their names go on a command line, and their captures share one run's limits.
constexpr std::size_t mostTestsAtOnce = 500;

/// Those that failed, or did anything else in one run than in another with the same seed, as the screen's two have.
std::set<std::string> unsteadyTests(const Case& found) {
    std::set<std::string> tests;
    std::map<std::uint32_t, RunPtr> firstBySeed;
    for (const RunPtr& run : found.runs) {
        const Run& first = *firstBySeed.try_emplace(run->conditions.seed(), run).first->second;
        const Owners owners(*run);
        for (const auto& change : compareCaptures(first, *run, false))
            tests.insert(owners.ofValue(change.first));
        for (const auto& [name, result] : run->tests)
            if (const auto known = first.tests.find(name);
                fails(result) || known == first.tests.end() || known->second.outcome != result.outcome)
                tests.insert(owners.ofResult(name));
    }
    return tests;
}

bool harmsItsProcess(const std::string& test, const Case& found) {
    const auto died = [&](const RunPtr& run) {
        const auto result = run->tests.find(test);
        return result != run->tests.end() && result->second.endedTheRun;
    };
    return std::ranges::any_of(found.runs, died) ||
           std::ranges::count(found.findings, RunFinding::In::Heap, &RunFinding::in) > 0;
}

bool hasMoreOrigins(const Case& found) {
    return std::ranges::count(found.notes, say("origins-cut", "", "").code, &Message::code) > 0;
}

/// By test. One that is cleared has an empty message.
std::map<std::string, Message> doubtsAboutTests(const Case& found) {
    const Run& baseline = *found.runs.front();
    const bool isSound = found.complete && baseline.outcome.finished() && found.hasTested(Cause::Uninitialized);
    std::map<std::string, Message> doubts;
    for (const TestReport& report : testReports(withoutFindings(found))) {
        if (report.standing == TestReport::Standing::Stable && isSound)
            doubts[report.name] = {};
        else if (isSound || found.doubts.empty())
            doubts[report.name] = quote("under tensorsleuth it " + report.reason);
        else
            doubts[report.name] = found.doubts.front().why;
    }
    for (const Omission& omission : baseline.omissions)
        doubts[Owners(baseline).ofValue(omission.name)] = say("result-omitted", omission.name, omission.reason);
    return doubts;
}

class SuiteCheck {
public:
    SuiteCheck(const SuiteRequest& suite, const Observer& observer, const std::stop_token& stop)
        : suite_(suite), observer_(observer), stop_(stop), screening_(screenSuite(suite, observer, stop)) {}

    CheckedSuite run() {
        using enum ScreenedTest::Sign;
        checked_ = {.obstacle = screening_.obstacle, .notVaried = screening_.notVaried};
        Tests suspects;
        for (const auto& [test, screened] : screening_.tests) {
            if (screened.sign == Unknown || (screened.sign == None && !suite_.examinesAll)) {
                checked_.tests[test] = {.doubt = screened.why};
                continue;
            }
            ++checked_.suspects;
            if (screened.sign == Troubles)
                examine({test}, false);
            else
                suspects.push_back(test);
            if (suspects.size() == mostTestsAtOnce)
                examine(std::exchange(suspects, {}), false);
        }
        examine(suspects, false);
        return std::move(checked_);
    }

private:
    Case investigateTests(const Tests& tests, bool withTheirFiles) {
        std::set<std::string> names;
        for (const std::string& test : tests)
            names.insert(withTheirFiles ? test.substr(0, test.find("::")) : test);
        const auto onProgress = [&](const Progress& progress) {
            if (observer_.progress)
                observer_.progress(
                    {fmt::format("{} {}: {}", tests.size(), tests.size() == 1 ? "suspect" : "suspects", progress.stage),
                     progress.runsFinished});
        };
        Case found = investigate(requestToExamine(suite_, {names.begin(), names.end()}), {onProgress}, stop_);
        if (stop_.stop_requested())
            throw Stopped();
        return found;
    }

    [[nodiscard]] bool failsItsTest(const Case& found) const {
        return hasFinding(found, [this](const auto& finding) { return suite_.fails(finding.cause, finding.rounding); });
    }

    /// What keeps every one of the tests from being cleared, since it bears no test's name.
    static Message unownedDoubt(const Case& found) {
        for (const RunFinding& finding : found.findings)
            if (finding.test.empty() && isFault(finding))
                return say("run-varies", asClause(describe(finding)));
        for (const Doubt& doubt : found.doubts)
            if (doubt.kind == Doubt::Kind::Answer)
                return doubt.why;
        for (const Omission& omission : found.runs.front()->omissions)
            if (omission.role != Role::Leftover && Owners(*found.runs.front()).ofValue(omission.name).empty())
                return say("result-omitted", omission.name, omission.reason);
        return {};
    }

    /// A test may need what the earlier ones of its file leave behind, to pass or to show its fault.
    void examine(const Tests& tests, bool withTheirFiles) {
        if (tests.empty())
            return;
        const Case found = investigateTests(tests, withTheirFiles);
        if (found.runs.empty()) {
            for (const std::string& test : tests)
                checked_.tests[test] = {.doubt = found.reason};
        } else if (!unownedDoubt(found).empty() && tests.size() > 1 && !withTheirFiles) {
            const auto middle = tests.begin() + std::ssize(tests) / 2;
            examine({tests.begin(), middle}, false);
            examine({middle, tests.end()}, false);
        } else {
            const auto [crowdedOut, unsettled] = settle(tests, found, tests.size() == 1 && !withTheirFiles);
            if (crowdedOut.size() < tests.size())
                examine(crowdedOut, withTheirFiles);
            if (!withTheirFiles)
                examine(unsettled, true);
        }
    }

    struct Leftover {
        /// Other tests' faults used up the origins, or ended runs before these were reached.
        Tests crowdedOut;
        /// They did not do here what they did in the whole suite.
        Tests unsettled;
    };

    /// Gives each test its verdict for now.
    Leftover settle(const Tests& tests, const Case& found, bool isAlone) {
        std::map<std::string, Case> cases = casesOfTests(found, isAlone ? tests.front() : "");
        const std::map<std::string, Message> doubts = doubtsAboutTests(found);
        const std::set<std::string> unsteady = unsteadyTests(found);
        const Message unowned = unownedDoubt(found);
        const std::map<std::string, TestResult>& inBaseline = found.runs.front()->tests;
        Leftover left;
        for (const std::string& test : tests) {
            CheckedTest& checked = checked_.tests[test] = {};
            const ScreenedTest::Sign sign = screening_.tests.at(test).sign;
            const auto lacksIt = [&](const RunPtr& run) { return !run->tests.contains(test); };
            if (const auto its = cases.find(test); its != cases.end() && failsItsTest(its->second)) {
                if (originsOf(its->second).empty() && hasMoreOrigins(found))
                    left.crowdedOut.push_back(test);
                checked = {.found = its->second, .harmsItsProcess = harmsItsProcess(test, its->second)};
            } else if (!inBaseline.contains(test)) {
                checked.doubt = quote("it has another name in each run, or is not collected by itself");
                left.unsettled.push_back(test);
            } else if (!doubts.at(test).empty() || !unowned.empty()) {
                checked.doubt = doubts.at(test).empty() ? unowned : doubts.at(test);
                if (std::ranges::any_of(found.runs, lacksIt))
                    left.crowdedOut.push_back(test);
                else if (fails(inBaseline.at(test)) && sign != ScreenedTest::Sign::Fails)
                    left.unsettled.push_back(test);
            } else if (sign >= ScreenedTest::Sign::Fails && !unsteady.contains(test)) {
                checked.doubt = quote("it was a suspect among the other tests, and is steady without them; "
                                      "`tensorsleuth run -m pytest` searches the suite as a whole");
                left.unsettled.push_back(test);
            }
        }
        return left;
    }

    const SuiteRequest& suite_;
    const Observer& observer_;
    const std::stop_token& stop_;
    const Screening screening_;
    CheckedSuite checked_;
};

} // namespace

CheckedSuite checkSuite(SuiteRequest suite, const Observer& observer, const std::stop_token& stop) {
    if (!suite.warmServers)
        suite.warmServers = std::make_shared<WarmServers>();
    return SuiteCheck(suite, observer, stop).run();
}

} // namespace sleuth
