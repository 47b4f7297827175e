// Scheduling and addresses, which other factors disturb and which must not be blamed on them.

#include "tests/planning/simulation.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

namespace sleuth {
namespace {

using Scheduling = Machine::Scheduling;

/// Another number in each run, but for those in which threads take turns.
float racyPart(Machine& m) {
    return m.startThread() == Scheduling::InTurns ? 0 : static_cast<float>(m.processId * 7 % 11);
}

TEST(Scheduling, ARaceThatNeedsDelaysIsForced) {
    expectFindings(
        [](Machine& m) {
            m.print("out", {1, m.startThread() == Scheduling::Delayed ? 2.0F : 3.0F});
        },
        {"out scheduling [1]"});
}

TEST(Scheduling, RunsThatDifferByThemselvesAndAgreeInTurnsAreItsAlone) {
    expectFindings([](Machine& m) { m.print("out", {1, racyPart(m)}); }, {"out scheduling [1]"});
    expectFindings([](Machine& m) { m.say(fmt::format("count {}.0", 90000 + racyPart(m))); }, {"text scheduling"});
}

TEST(Scheduling, WhatDiffersInTurnsTooIsUnexplained) {
    const Script script = [](Machine& m) {
        m.startThread();
        m.print("out", {static_cast<float>(m.processId)});
    };
    expectFindings(script, {"out unexplained [0]"});
}

TEST(Scheduling, AnExtraLineIsLetPassOnlyIfItTellsTheTime) {
    const auto sayingWhenDelayed = [](const std::string& line) {
        return [line](Machine& m) {
            if (m.startThread() == Scheduling::Delayed)
                m.say(line);
            m.say("done");
        };
    };
    expectFindings(sayingWhenDelayed("Done 35 out of 40 | elapsed: 0.0s"), {});
    expectFindings(sayingWhenDelayed("Lost 35 out of 40"), {"text scheduling"});
}

TEST(Scheduling, LastBitsAreRoundingAndHideNoGarbage) {
    expectFindings([](Machine& m) { m.print("sum", {1 + 2e-7F * racyPart(m)}); }, {"sum scheduling [0] rounding"});
    expectFindings([](Machine& m) { m.print("sum", {1 + 2e-7F * racyPart(m) + m.unwritten(3)}); },
                   {"sum scheduling [0] rounding", "sum uninitialized [0] line 3"});
    expectFindings([](Machine& m) { m.say(fmt::format("sum {:.8f}", 1.5 + 2e-7 * racyPart(m) + m.unwritten(3))); },
                   {"text scheduling rounding", "text uninitialized line 3"});
}

TEST(Scheduling, ARaceThatTheFirstDelaysMissIsNotLeftToNativeThreads) {
    const Script script = [](Machine& m) {
        m.startThread();
        const bool shows = m.conditions.threads() > 1 || m.conditions.levels[Cause::Scheduling] > 6;
        m.print("out", {shows ? static_cast<float>(m.processId) : 0});
    };
    expectFindings(script, {"out scheduling [0]"});
}

TEST(Scheduling, LinesAndValuesInAnotherOrderAreANote) {
    const Script script = [](Machine& m) {
        const int first = static_cast<int>(racyPart(m)) % 2;
        for (const int turn : {0, 1}) {
            m.say(fmt::format("task {} is done", turn ^ first));
            m.print(turn == 0 ? "part" : "part#2", {static_cast<float>(turn ^ first)});
        }
    };
    expectFindings(script, {});
    EXPECT_THAT(simulate(slow, script).notes, testing::ElementsAre(testing::Field(&Message::code, "lines-reordered")));
}

TEST(Addresses, AnOrderThatFillsAndFreshProcessesMoveTooIsNotBlamedOnThem) {
    const Script script = [](Machine& m) {
        const Level layout = m.conditions.levels[Cause::Addresses] + (m.conditions.process == Process::Fresh ? 7 : 0) +
                             (m.conditions.fills().fresh == Fill::LargeNegative ? 3 : 0);
        m.print("out", {1, static_cast<float>(layout)});
    };
    expectFindings(script, {"out addresses [1]"});
}

TEST(Addresses, AnOrderThatTheFirstLayoutHappensToKeepIsNotBlamedOnWhatElseMovesIt) {
    const Script script = [](Machine& m) {
        const Level layout = m.conditions.levels[Cause::Addresses];
        const bool isMoved = layout == 4 || (layout == 1 && m.conditions.fills().fresh != Fill::Zero);
        m.print("out", {1, isMoved ? 2.0F : 3.0F});
    };
    expectFindings(script, {"out addresses [1]"});
}

} // namespace
} // namespace sleuth
