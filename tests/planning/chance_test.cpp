// What comes and goes by itself must not pass for a factor's effect, nor be forgotten.

#include "tests/planning/simulation.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

namespace sleuth {
namespace {

using testing::ElementsAre;

TEST(Chance, AFlakeThatShowedIsNeverForgottenAndSeldomBlamedOnMemory) {
    int blamedOnMemory = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        std::mt19937 random(seed);
        const Case found =
            simulate(slow, [&](Machine& m) { m.print("flaky", {random() % (2 + seed % 8) == 0 ? 1.0F : 0.0F}); });
        const bool showed = std::ranges::any_of(found.runs, [&](const RunPtr& run) {
            return !run->conditions.isAuxiliary() && run->captures[0].value != found.runs[0]->captures[0].value;
        });
        const std::vector<Finding>& findings = found.captures[0].findings;
        ASSERT_EQ(findings.empty(), !showed) << "seed " << seed;
        blamedOnMemory += !findings.empty() && isMemoryCause(findings[0].cause);
    }
    EXPECT_LE(blamedOnMemory, 4); // Four runs of each kind mislead one time in 256, and there are several fills.
}

TEST(Chance, AFlakeIsNotBlamedOnMemoryEvenBesideARealFault) {
    int noticed = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        const Case found = simulate(quick, [&](Machine& m) {
            m.print("flaky", {random() % 4 == 0 ? 1.0F : 0.0F});
            m.print("garbage", {m.unwritten(3)});
        });
        for (const Finding& finding : found.captures[0].findings)
            ASSERT_FALSE(isMemoryCause(finding.cause)) << "seed " << seed;
        noticed += !found.captures[0].findings.empty();
        ASSERT_EQ(found.captures[1].findings.size(), 1U) << "seed " << seed;
        ASSERT_EQ(found.captures[1].findings[0].cause, Cause::Uninitialized);
    }
    EXPECT_GT(noticed, 190);
}

TEST(Chance, ASmallThreadEffectIsRoundingOnlyIfItRepeats) {
    for (const double seconds : {quick, slow}) {
        for (const bool races : {false, true}) {
            float drift = 0;
            const Case found = simulate(seconds, [&](Machine& m) {
                drift += races ? 1e-6F : 0;
                m.print("sum", {m.conditions.threads() == 2 ? 1.000001F + drift : 1});
            });
            EXPECT_THAT(findingsOf(found), ElementsAre(races ? "sum threads [0]" : "sum threads [0] rounding"));
        }
    }
}

TEST(Chance, ARaceThatMostlyShowsIsBlamedOnThreadsAlone) {
    int right = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        const Case found = simulate(seed % 2 == 0 ? quick : slow, [&](Machine& m) {
            const bool strikes = m.conditions.threads() > 1 && random() % 10 != 0;
            m.print("out", {strikes ? static_cast<float>(1 + random() % 1000) : 0});
        });
        right += findingsOf(found) == std::vector<std::string>{"out threads [0]"};
    }
    EXPECT_GE(right, 196);
}

TEST(Chance, AResultThatDriftsWithTimeIsNoFactors) {
    for (const double seconds : {quick, slow}) {
        for (int turn = 1; turn < 6; ++turn) {
            int started = 0;
            const Case found =
                simulate(seconds, [&](Machine& m) { m.print("minute", {started++ < turn ? 1.0F : 2.0F}); });
            EXPECT_THAT(findingsOf(found), ElementsAre("minute unexplained [0]")) << "it turns at run " << turn;
        }
    }
}

} // namespace
} // namespace sleuth
