#include "tests/planning/simulation.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

Script compiledScript(const CompileReport& report, const std::vector<float>& compiled,
                      const std::vector<float>& eager) {
    return [=](Machine& m) { m.print("out", m.callCompiled(report) ? compiled : eager); };
}

Miscompilation faultAt(int line, bool isLatent = false) {
    return {.stage = "Inductor", .at = {"repro.py", line}, .isLatent = isLatent};
}

TEST(Compiled, OnlyElementsBeyondTheLastDigitsAreWrong) {
    expectFindings(compiledScript({.faults = {{1, faultAt(4)}}}, {1.0000001F, 5, 3}, {1, 2, 3}),
                   {"out compiled [1] line 4"});
}

TEST(Compiled, RoundingMayEndFarOff) {
    expectFindings(compiledScript({.rounds = true}, {7}, {1}), {"out compiled [0] rounding"});
}

TEST(Compiled, OtherRandomNumbersAreANote) {
    const Case found = simulate(slow, compiledScript({.drawsRandomNumbers = true}, {7}, {1}));
    EXPECT_EQ(found.verdict, Verdict::Stable);
    EXPECT_THAT(found.notes, testing::Contains(testing::Field(&Message::code, "compiled-draws-otherwise")));
}

TEST(Compiled, WhatNoCheckExplainsIsAFaultWithoutALine) {
    expectFindings(compiledScript({}, {7}, {1}), {"out compiled [0]"});
}

TEST(Compiled, WhatCouldNotBeCheckedIsNeitherClearedNorBlamed) {
    const Case found = simulate(slow, compiledScript({.rounds = true, .obstacles = {"it talks"}}, {7}, {1}));
    EXPECT_EQ(found.verdict, Verdict::Inconclusive);
    EXPECT_THAT(findingsOf(found), testing::IsEmpty());
}

TEST(Compiled, SharedMemoryCountsOnlyWhereNothingElseExplainsAResult) {
    CompileReport report{.faults = {{1, faultAt(4, true)}}};
    expectFindings(compiledScript(report, {7}, {1}), {"out compiled [0] line 4"});
    report.rounds = true;
    expectFindings(compiledScript(report, {1.0000001F}, {1}), {"out compiled [0] rounding"});
    EXPECT_EQ(simulate(slow, compiledScript(report, {7}, {1})).verdict, Verdict::Inconclusive);
}

TEST(Compiled, RandomCodeThatCouldNotBeCheckedIsNotClaimed) {
    const Case found =
        simulate(slow, compiledScript({.drawsRandomNumbers = true, .obstacles = {"it talks"}}, {7}, {1}));
    EXPECT_FALSE(found.hasTested(Cause::Compiled));
}

} // namespace
} // namespace sleuth
