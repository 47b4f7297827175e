// What the usual outcomes cost where runs are slow. docs/internals/search.md gives these counts.

#include "tests/planning/simulation.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

using testing::ElementsAre;

TEST(Cost, AStableScriptTakesSevenRuns) {
    const Case found = simulate(slow, [](Machine& m) { m.print("out", {1}); });
    EXPECT_EQ(found.verdict, Verdict::Stable);
    EXPECT_EQ(found.runs.size(), 7U);
}

TEST(Cost, ThreadsThatRoundTakeNine) {
    const Case found = simulate(slow, [](Machine& m) { m.print("sum", {m.conditions.threads() > 1 ? 1.000001F : 1}); });
    EXPECT_THAT(findingsOf(found), ElementsAre("sum threads [0] rounding"));
    EXPECT_EQ(found.runs.size(), 9U);
}

TEST(Cost, AnUnseededScriptTakesElevenWithItsLine) {
    const Case found = simulate(slow, [](Machine& m) { m.print("drawn", {static_cast<float>(m.use(Cause::Rng, 2))}); });
    EXPECT_THAT(findingsOf(found), ElementsAre("drawn rng [0] line 2"));
    EXPECT_EQ(found.runs.size(), 11U);
}

TEST(Cost, UnwrittenMemoryTakesEighteenWithItsLine) {
    const Case found = simulate(slow, [](Machine& m) {
        m.print("first", {m.unwritten(3)});
        m.print("second", {m.unwritten(3)});
    });
    EXPECT_THAT(findingsOf(found), ElementsAre("first uninitialized [0] line 3", "second uninitialized [0] line 3"));
    EXPECT_EQ(found.runs.size(), 18U);
    EXPECT_EQ(std::ranges::count_if(found.runs,
                                    [](const RunPtr& run) { return run->conditions.instruments.cut.has_value(); }),
              4);
}

} // namespace
} // namespace sleuth
