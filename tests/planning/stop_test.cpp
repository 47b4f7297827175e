#include "tests/planning/simulation.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

using testing::ElementsAre;

void readsClockAndGarbage(Machine& m) {
    m.time(1);
    m.print("out", {1, m.unwritten(3)});
}

TEST(Stop, APoisonedResultIsKeptWhereverTheSearchEnds) {
    const int all = static_cast<int>(simulate(slow, readsClockAndGarbage).runs.size());
    for (int runs = 2; runs < all; ++runs) {
        const Case found = simulateUntil(runs, readsClockAndGarbage);
        EXPECT_THAT(findingsOf(found), ElementsAre(testing::StartsWith("out uninitialized [1]"))) << runs;
        EXPECT_FALSE(found.complete) << runs;
    }
}

TEST(Stop, AKindOfMemoryThatWasNotConfirmedIsSaidToBeOpen) {
    const Case found = simulateUntil(2, [](Machine& m) { m.print("out", {m.freed(3)}); });
    EXPECT_THAT(sentenceOf(found.reason), testing::HasSubstr("before it could rule out that the memory is freed"));
}

TEST(Stop, ADifferenceWithoutACauseLeadsTheReasonAndIsNoFinding) {
    const Case found =
        simulateUntil(3, [](Machine& m) { m.print("drawn", {static_cast<float>(m.use(Cause::Rng, 2))}); });
    EXPECT_EQ(found.verdict, Verdict::Inconclusive);
    EXPECT_EQ(found.reason.code, "difference-not-examined");
    EXPECT_THAT(findingsOf(found), testing::IsEmpty());
}

TEST(Stop, AHealthyScriptIsNotCalledStable) {
    for (int runs = 2; runs < 7; ++runs) {
        const Case found = simulateUntil(runs, [](Machine& m) { m.print("out", {1}); });
        EXPECT_EQ(found.verdict, Verdict::Inconclusive) << runs;
        EXPECT_THAT(findingsOf(found), testing::IsEmpty()) << runs;
    }
}

} // namespace
} // namespace sleuth
