#include "core/engine/suite/screen.h"

#include "core/base/machine.h"
#include "core/engine/difference/difference.h"
#include "core/engine/judge/devices.h"
#include "core/engine/judge/doubts.h"
#include "core/engine/plan/lab.h"
#include "core/engine/suite/owners.h"
#include "core/launch/output.h"
#include "core/launch/prepare.h"
#include "core/model/catalogue.h"
#include "core/model/suite.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

using Sign = ScreenedTest::Sign;

/// Each is found by halving the suite. Whoever has more should mend these first.
constexpr int mostTroubledTests = 8;
constexpr int mostScreenings = 4;

/// Neither run has the baseline's zeros: what is not zero fails both, a NaN shows through a zero factor, and a large
/// number passes the comparison that swallows a NaN. The seed stays, or each unseeded test would be a suspect.
std::vector<Conditions> screeningConditions() {
    Conditions other = wholeHeap(Fill::Large, {.process = Process::Fresh}).with(Cause::Threads, 2);
    for (const Cause cause : {Cause::HashSeed, Cause::ListingOrder, Cause::Addresses})
        other = other.with(cause, 1);
    return {wholeHeap(Fill::Nan), other};
}

Message obstacleIn(const Run& run) {
    if (run.outcome.finished())
        return {};
    const std::string complaint = run.tests.empty() ? lastLineOf(run.standardError) : "";
    return joinClauses({say("run-failed", "the suite " + describe(run.outcome)), quote(complaint), run.hindrance});
}

class Screen {
public:
    Screen(const SuiteRequest& suite, const Observer& observer, const std::stop_token& stop)
        : suite_(suite), observer_(observer), stop_(stop) {}

    Screening run() {
        const std::vector<RunPtr> runs = runUntilNoneDies();
        const Run& one = *runs[0];
        const Run& other = *runs[1];
        for (const Message& obstacle : {obstacleIn(one), obstacleIn(other), failedCanary(one)})
            if (found_.obstacle.empty())
                found_.obstacle = obstacle;
        signOutcomes(one, other);
        signOutcomes(other, one);
        signValues(one, other);
        Ledger ofDevices;
        enterDevices(reachByDevice(one, one), ofDevices);
        found_.notVaried.insert(found_.notVaried.end(), ofDevices.notVaried.begin(), ofDevices.notVaried.end());
        for (const std::string& library : one.unpoisonedPools)
            found_.notVaried.push_back(say("pool-memory", library));
        for (const std::string& library : one.unvariedPools)
            found_.notVaried.push_back(say("pool-threads", library));
        if (const Run& troubled = Owners(one).hasUnownedTrouble() ? one : other; Owners(troubled).hasUnownedTrouble())
            traceTrouble(troubled);
        return std::move(found_);
    }

private:
    std::vector<RunPtr> runShare(Share share, const std::vector<Conditions>& all, const std::string& stage) {
        if (observer_.progress)
            observer_.progress({stage, runsFinished_});
        const Request request = requestToScreen(suite_, share, deadly_);
        Environment environment;
        const PreparedScenario prepared =
            prepareScenario({.name = request.scenario, .arguments = request.arguments, .isModule = true},
                            {.python = request.python, .warmServers = request.warmServers}, environment, stop_);
        // Tests spend most of their time on one thread, so a run on two leaves room for another.
        Lab lab(*prepared.runner, usableCores() > 1 ? 3 : 1, stop_);
        std::vector<Lab::Order> orders;
        orders.reserve(all.size());
        for (const Conditions& conditions : all)
            orders.push_back({conditions, request.timeoutSeconds});
        std::vector<RunPtr> runs = lab.run(orders);
        runsFinished_ += static_cast<int>(runs.size());
        return runs;
    }

    /// A process that dies has not checked its blocks for the earlier tests' stray writes, so those run again.
    std::vector<RunPtr> runUntilNoneDies() {
        for (int screenings = 1;; ++screenings) {
            std::vector<RunPtr> runs = runShare({}, screeningConditions(), "Screening the tests");
            const std::size_t known = deadly_.size();
            for (const RunPtr& run : runs)
                for (const auto& [name, result] : run->tests)
                    if (result.endedTheRun && deadly_.insert(name).second)
                        sign(name, Sign::Differs);
            if (deadly_.size() == known)
                return runs;
            if (screenings == mostScreenings) {
                found_.obstacle = quote("other tests keep crashing or hanging");
                return runs;
            }
        }
    }

    /// The graver sign stands.
    void sign(const std::string& test, Sign sign, Message why = {}) {
        const auto [known, isNew] = found_.tests.try_emplace(test, ScreenedTest{sign, why});
        if (!isNew && known->second.sign < sign)
            known->second = {sign, std::move(why)};
    }

    void signOutcomes(const Run& run, const Run& other) {
        const Owners owners(run);
        for (const auto& [name, result] : run.tests) {
            const std::string test = owners.ofResult(name);
            const auto theirs = other.tests.find(name);
            if (theirs == other.tests.end() && !other.outcome.finished())
                sign(test, Sign::Unknown, obstacleIn(other));
            else if (theirs == other.tests.end() || theirs->second.outcome != result.outcome)
                sign(test, Sign::Differs);
            else if (fails(result))
                sign(test, Sign::Fails);
            else if (name == test && result.outcome != "passed")
                sign(test, Sign::Unknown, quote("under tensorsleuth it " + describe(result)));
            else
                sign(test, found_.obstacle.empty() ? Sign::None : Sign::Unknown, found_.obstacle);
        }
    }

    void signValues(const Run& one, const Run& other) {
        const Owners owners(one);
        const auto signOwner = [&](const std::string& name, Sign its) {
            const std::string test = owners.ofValue(name);
            if (other.tests.contains(test) && one.tests.at(test).outcome != "skipped")
                sign(test, its);
        };
        for (const auto& change : compareCaptures(one, other, false))
            signOwner(change.first, owners.isAsserted(change.first) ? Sign::Differs : Sign::Probes);
        for (const Capture& capture : one.captures)
            if (!owners.isAsserted(capture.name))
                signOwner(capture.name, Sign::Probes);
        for (const Run* run : {&one, &other})
            for (const Omission& omission : run->omissions)
                if (const std::string test = Owners(*run).ofValue(omission.name); !test.empty())
                    sign(test, Sign::Unknown, say("result-omitted", omission.name, omission.reason));
    }

    void giveUpOn(const Run& run, const std::string& when) {
        const Message why = quote(
            fmt::format("{} {}; `tensorsleuth run -m pytest` says where",
                        run.heap.strayWrites.empty() ? "a result is left out" : "memory is written astray", when));
        for (const auto& entry : run.tests)
            sign(Owners(run).ofResult(entry.first), Sign::Unknown, why);
    }

    /// Null if the share has none.
    RunPtr runWithTrouble(Share share, const Conditions& conditions) {
        const RunPtr run = runShare(share, {conditions}, "Halving the suite")[0];
        return Owners(*run).hasUnownedTrouble() ? run : nullptr;
    }

    void traceTrouble(const Run& whole) {
        const Share noTests{1, 1};
        if (runWithTrouble(noTests, whole.conditions))
            giveUpOn(whole, "while the tests are collected");
        else
            halve({}, whole);
    }

    void halve(Share share, const Run& run) {
        std::set<std::string> passedOrFailed;
        for (const auto& [name, result] : run.tests)
            if (result.outcome != "skipped")
                passedOrFailed.insert(Owners(run).ofResult(name));
        if (passedOrFailed.size() == 1) {
            ++troubledTests_;
            return sign(*passedOrFailed.begin(), Sign::Troubles);
        }
        bool isInAHalf = false;
        if (troubledTests_ < mostTroubledTests && !passedOrFailed.empty()) {
            for (const std::uint64_t index : {share.index, share.index + share.count}) {
                const Share half{index, 2 * share.count};
                if (const RunPtr troubled = runWithTrouble(half, run.conditions)) {
                    isInAHalf = true;
                    halve(half, *troubled);
                }
            }
        }
        if (!isInAHalf)
            giveUpOn(run, "by it or by a test that ran with it");
    }

    const SuiteRequest& suite_;
    const Observer& observer_;
    const std::stop_token& stop_;
    Screening found_;
    /// The tests that took their process down.
    std::set<std::string> deadly_;
    int runsFinished_ = 0;
    int troubledTests_ = 0;
};

} // namespace

Screening screenSuite(const SuiteRequest& suite, const Observer& observer, const std::stop_token& stop) {
    try {
        return Screen(suite, observer, stop).run();
    } catch (const CannotRun& failure) {
        return {.obstacle = failure.message};
    }
}

} // namespace sleuth
