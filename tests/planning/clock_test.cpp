// What follows the clock is a timing, unless it passes through a seed or a deadline.

#include "tests/planning/simulation.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

namespace sleuth {
namespace {

double durationOf(Machine& m) {
    const double start = m.time(1);
    return m.time(2) - start;
}

float stepsWithin(Machine& m, double seconds, int most) {
    const double start = m.time(1);
    int steps = 0;
    while (steps < most && m.time(2) - start < seconds)
        ++steps;
    return static_cast<float>(steps);
}

TEST(Clock, TimingsOfEveryTypeAreOneNote) {
    const Script script = [](Machine& m) {
        m.say(fmt::format("{} loss 0.5 in {:.4f}, {:.1f} a second", m.time(3), durationOf(m), 1 / durationOf(m)));
        m.print("table", {0.5, static_cast<float>(durationOf(m)), static_cast<float>(m.time(3))});
    };
    expectFindings(script, {});
    const Case found = simulate(slow, script);
    EXPECT_THAT(found.notes, testing::ElementsAre(testing::Field(&Message::code, "timings")));
    EXPECT_EQ(found.runs.size(), 9);
}

TEST(Clock, GarbageThatIsDividedByADurationIsStillGarbage) {
    expectFindings([](Machine& m) { m.say(fmt::format("8 items, {} a second", (8 + m.unwritten(3)) / durationOf(m))); },
                   {"text uninitialized line 3"});
}

TEST(Clock, WhatComesFromASeedIsAFindingInAnyForm) {
    expectFindings([](Machine& m) { m.print("out", {1, m.drawWithSeed(m.time(1))}); }, {"out clock [1] line 1"});
    expectFindings([](Machine& m) { m.say(fmt::format("{:.0f} right", 1000 * m.drawWithSeed(m.time(1)))); },
                   {"text clock line 1"});
    expectFindings([](Machine& m) { m.print("out", {m.drawWithSeed(std::fmod(m.time(1), 1))}); },
                   {"out clock [0] line 1"});
}

TEST(Clock, AGeneratorThatWeDoNotKnowGivesItselfAway) {
    expectFindings([](Machine& m) { m.print("out", {static_cast<float>(std::sin(m.time(1)))}); },
                   {"out clock [0] line 1"});
}

TEST(Clock, ASeedThatReachesNoResultLeavesTheTimestampsAlone) {
    expectFindings(
        [](Machine& m) {
            m.drawWithSeed(m.time(1));
            m.say(fmt::format("at {}, loss 0.5 in {}", m.time(3), durationOf(m)));
        },
        {});
}

TEST(Clock, ADeadlineIsAFindingOnlyIfItEndsTheWorkAndThatChangesATensor) {
    expectFindings(
        [](Machine& m) {
            m.print("out", {1, stepsWithin(m, 0.1, 1000)});
        },
        {"out clock [1] line 1", "out clock [1] line 2"});
    expectFindings([](Machine& m) { m.print("out", {1, stepsWithin(m, 5, 100)}); }, {});
    expectFindings(
        [](Machine& m) {
            m.say(fmt::format("{} loops", stepsWithin(m, 0.1, 1000)));
            m.print("out", {1, static_cast<float>(durationOf(m))});
        },
        {});
}

TEST(Clock, ANumberThatDiffersForNoShownReasonIsUnexplainedBesideTimings) {
    expectFindings([](Machine& m) { m.say(fmt::format("{} right in {}", m.processId * 7919 % 1000, durationOf(m))); },
                   {"text unexplained"});
    expectFindings([](Machine& m) { m.say(fmt::format("process {}: 5 right in {}", m.processId, durationOf(m))); }, {});
}

TEST(Clock, TimingsThatThePinDoesNotHoldAreLeftOutAndTheRestIsCompared) {
    const auto script = [](bool isFaulty) {
        return [=](Machine& m) {
            const double start = m.time(1);
            for (int poll = 0; poll < m.processId % 5; ++poll)
                m.time(2);
            m.say(fmt::format("loss {} in {}", isFaulty ? m.unwritten(4) : 0, m.time(3) - start));
        };
    };
    expectFindings(script(false), {});
    expectFindings(script(true), {"text uninitialized line 4"});
    EXPECT_THAT(simulate(slow, script(false)).ledger.notCompared,
                testing::ElementsAre(testing::Field(&Message::code, "unsteady-timings")));
}

TEST(Clock, APinThatBreaksTheScriptIsDropped) {
    const Script script = [](Machine& m) {
        const double duration = durationOf(m);
        if (duration == 1 / 512.0)
            m.raise(3);
        m.say(fmt::format("took {}", duration));
        m.print("out", {1, 2});
    };
    expectFindings(script, {});
    EXPECT_THAT(simulate(slow, script).ledger.notVaried,
                testing::Contains(testing::Field(&Message::code, "clock-pin-dropped")));
}

} // namespace
} // namespace sleuth
