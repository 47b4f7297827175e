// Flakes and races cannot be had from a real script on demand, so here the scenario is a function of its conditions.

#include "core/engine/factors/memory_factors.h"
#include "core/engine/factors/other_factors.h"
#include "core/engine/judge/add_evidence.h"
#include "core/engine/plan/frugal_plan.h"
#include "tests/units/tensors.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace sleuth {
namespace {

using Results = std::map<std::string, float>;

class SimulatedRunner : public Runner {
public:
    SimulatedRunner(double seconds, std::function<Results(const Conditions&)> compute)
        : seconds_(seconds), compute_(std::move(compute)) {}

    Run run(int number, const Conditions& conditions, double, const std::stop_token&) override {
        Run run;
        run.number = number;
        run.conditions = conditions;
        run.seconds = seconds_;
        run.canaries["malloc"] = true;
        for (const auto& [name, value] : compute_(conditions))
            run.add({.name = name, .role = Role::Printed, .value = floats({value})});
        return run;
    }

private:
    double seconds_;
    std::function<Results(const Conditions&)> compute_;
};

Case simulate(double seconds, std::function<Results(const Conditions&)> compute) {
    SimulatedRunner runner(seconds, std::move(compute));
    Lab lab(runner, 1, {}, [](const RunPtr&) {});
    Experiment experiment(lab, 1000, {});
    FrugalPlan frugal(experiment, {.isPython = true});
    const bool isFrugal = !experiment.runsAreCheap() && frugal.testMemory([] {}) && frugal.testSeeds();
    if (!isFrugal) {
        testMemoryFactors(experiment);
        // A flake can pass for a fork server that misleads, on which a real investigation would start anew.
        std::ignore = testHashSeed(experiment, experiment.start(withHashSeed(1)).get(), false);
    }
    if (!isFrugal || !frugal.testThreads())
        std::ignore = testSeedsAndThreads(experiment);
    experiment.accountForEveryRun();
    Case found{.runs = lab.finishedRuns()};
    addEvidence(experiment.evidence, {}, found);
    return found;
}

TEST(Planning, ASlowStableScriptCostsSixRuns) {
    const Case found = simulate(60, [](const Conditions&) { return Results{{"out", 1}}; });
    EXPECT_EQ(found.verdict, Verdict::Stable);
    EXPECT_EQ(found.runs.size(), 6U);
}

TEST(Planning, AFlakeThatShowedIsNeverForgottenAndSeldomBlamedOnMemory) {
    int blamedOnMemory = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        std::mt19937 random(seed);
        std::set<float> seen;
        const Case found = simulate(60, [&](const Conditions& conditions) {
            const float value = random() % (2 + seed % 8) == 0 ? 1 : 0;
            if (!conditions.isAuxiliary())
                seen.insert(value);
            return Results{{"flaky", value}};
        });
        const std::vector<Finding>& findings = found.captures[0].findings;
        ASSERT_EQ(findings.empty(), seen.size() == 1) << "seed " << seed;
        blamedOnMemory += !findings.empty() && isMemoryCause(findings[0].cause);
    }
    EXPECT_LE(blamedOnMemory, 4); // Four runs of each kind mislead one time in 256, and there are several fills.
}

TEST(Planning, AFlakeIsNotBlamedOnMemoryEvenBesideARealFault) {
    int noticed = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        const Case found = simulate(0.01, [&](const Conditions& conditions) {
            return Results{{"flaky", random() % 4 == 0 ? 1.0F : 0.0F},
                           {"garbage", static_cast<float>(conditions.fills().fresh)}};
        });
        for (const Finding& finding : found.captures[0].findings)
            ASSERT_FALSE(isMemoryCause(finding.cause)) << "seed " << seed;
        noticed += !found.captures[0].findings.empty();
        ASSERT_EQ(found.captures[1].findings.size(), 1U);
        ASSERT_EQ(found.captures[1].findings[0].cause, Cause::Uninitialized);
    }
    EXPECT_GT(noticed, 190);
}

TEST(Planning, ASmallThreadEffectIsRoundingOnlyIfItRepeats) {
    for (const bool races : {false, true}) {
        float drift = 0;
        const Case found = simulate(0.01, [&](const Conditions& conditions) {
            drift += races ? 1e-6F : 0;
            return Results{{"sum", conditions.threads() == 2 ? 1.000001F + drift : 1}};
        });
        ASSERT_EQ(found.captures[0].findings.size(), 1U);
        EXPECT_EQ(found.captures[0].findings[0].cause, Cause::Threads);
        EXPECT_EQ(found.captures[0].findings[0].rounding, !races);
    }
}

} // namespace
} // namespace sleuth
