// The real planner and searches on simulated scripts. Each has one right answer, however long its runs take.

#include "tests/planning/simulation.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

namespace sleuth {
namespace {

/// As in a 16-bit type or an integer, where a NaN loses its tag.
float untagged(float value) {
    return std::isnan(value) ? -1 : value;
}

float oneIf(bool holds) {
    return holds ? 1 : 0;
}

TEST(Findings, UnwrittenMemoryHasItsLine) {
    expectFindings(
        [](Machine& m) {
            m.unwritten(2);
            m.print("out", {1, m.unwritten(3)});
        },
        {"out uninitialized [1] line 3"});
}

TEST(Findings, ALineAmongManyIsFoundWithoutATag) {
    const Script script = [](Machine& m) {
        for (int line = 1; line < 60; ++line)
            m.unwritten(line);
        m.print("out", {1, untagged(m.unwritten(37))});
    };
    expectFindings(script, {"out uninitialized [1] line 37"});
}

TEST(Findings, EveryFillAddsItsElements) {
    const Script script = [](Machine& m) {
        const float garbage = m.unwritten(3);
        m.print("out", {garbage * 0 + 0, oneIf(garbage > 5), oneIf(garbage < 0), oneIf(garbage > 0 && garbage < 1), 1});
    };
    expectFindings(script, {"out uninitialized [0 1 2 3] line 3"});
}

TEST(Findings, GarbageThatOnlyOneFillShowsIsFound) {
    for (const auto& [low, high] : {std::pair{5.0F, HUGE_VALF}, {-HUGE_VALF, 0.0F}, {0.0F, 1.0F}}) {
        const Script script = [low = low, high = high](Machine& m) {
            m.print("out", {oneIf(m.unwritten(3) > low && m.unwritten(3) < high)});
        };
        expectFindings(script, {"out uninitialized [0] line 3"});
    }
}

TEST(Findings, OriginsThatHideBehindEachOtherAreAllFound) {
    const Script script = [](Machine& m) {
        const float first = m.unwritten(5);
        m.print("out", {first, std::isnan(first) ? first : first + untagged(m.unwritten(2))});
        m.print("later", {m.unwritten(1)});
    };
    expectFindings(
        script, {"out uninitialized [0 1] line 5", "out uninitialized [1] line 2", "later uninitialized [0] line 1"});
}

TEST(Findings, KindsOfMemoryAreToldApartThoughOneCoversAnother) {
    const Script script = [](Machine& m) {
        m.print("out", {m.unwritten(1), m.unwritten(1) + m.outside(2), m.freed(3), m.freed(4)});
    };
    expectFindings(script, {"out uninitialized [0 1] line 1", "out out-of-bounds [1] line 2",
                            "out use-after-free [2] line 3", "out use-after-free [3] line 4"});
}

TEST(Findings, AProductOfGarbageHasBothCausesAndNoLine) {
    const Script script = [](Machine& m) { m.print("out", {untagged(m.unwritten(1)) * untagged(m.outside(2)) + 0}); };
    expectFindings(script, {"out uninitialized [0]", "out out-of-bounds [0]"});
}

TEST(Findings, ScratchIsNoFindingBesideAResultOrAFault) {
    const auto script = [](bool faulty) {
        return [faulty](Machine& m) {
            m.print("out", {faulty ? m.unwritten(4) : 1});
            m.leave("scratch", {m.unwritten(2)});
        };
    };
    expectFindings(script(false), {});
    expectFindings(script(true), {"out uninitialized [0] line 4"});
}

TEST(Findings, GarbageThatEndsTheRunStillGetsItsElements) {
    const Script script = [](Machine& m) {
        if (std::isnan(m.unwritten(3)))
            m.raise(4);
        m.print("out", {1, m.unwritten(3)});
    };
    expectFindings(script, {"out uninitialized [1] line 3", "outcome uninitialized line 3"});
}

TEST(Findings, AStrayWriteIsFoundThoughNoResultShowsIt) {
    for (const unsigned fromThreads : {1U, 3U}) {
        const Script script = [fromThreads](Machine& m) {
            if (m.conditions.threads() >= fromThreads)
                m.writeOutside(6);
            m.print("out", {1});
        };
        expectFindings(script, {"heap out-of-bounds line 6"});
    }
}

TEST(Findings, FactorsThatVaryTogetherAreToldApart) {
    const Script script = [](Machine& m) {
        const Conditions& run = m.conditions;
        m.print("out", {oneIf(run.seed() > 0), oneIf(run.threads() > 1), oneIf(run.hashSeed() > 0), m.unwritten(3), 1});
    };
    expectFindings(script, {"out rng [0]", "out threads [1]", "out hash-seed [2]", "out uninitialized [3] line 3"});
}

TEST(Findings, OnlyTheListingsWhoseOrderMattersAreBlamed) {
    const Script script = [](Machine& m) {
        const auto order = [&](int line) { return static_cast<float>(m.use(Cause::ListingOrder, line)); };
        m.print("out", {0 * order(1), order(2), 0 * order(3), oneIf(order(4) > 1), oneIf(m.conditions.seed() > 0)});
    };
    expectFindings(script, {"out listing-order [1] line 2", "out listing-order [3] line 4", "out rng [4]"});
}

TEST(Findings, EachThreadCountIsTried) {
    for (const unsigned count : {2U, 3U, 4U})
        expectFindings([count](Machine& m) { m.print("out", {oneIf(m.conditions.threads() == count)}); },
                       {"out threads [0]"});
}

TEST(Findings, GarbageThatOnlyAnotherSeedOrThreadCountReachesIsMemorys) {
    expectFindings([](Machine& m) { m.print("out", {m.conditions.seed() > 0 ? m.unwritten(3) : 0}); },
                   {"out uninitialized [0] line 3"});
    expectFindings([](Machine& m) { m.print("out", {m.conditions.threads() == 3 ? m.unwritten(3) : 0}); },
                   {"out uninitialized [0] line 3"});
}

TEST(Findings, ATimingBeforeTheFaultDoesNotMisleadTheSearch) {
    const Script script = [](Machine& m) {
        const double start = m.time(1);
        m.say(fmt::format("took {}", m.time(2) - start));
        m.print("out", {1, m.unwritten(3)});
    };
    expectFindings(script, {"out uninitialized [1] line 3"});
}

TEST(Findings, WithoutASearchForOriginsTheElementsAreTheSame) {
    const Script script = [](Machine& m) { m.print("out", {m.unwritten(3), oneIf(m.unwritten(3) < 0), m.outside(4)}); };
    expectFindings(script, {"out uninitialized [0 1]", "out out-of-bounds [2]"}, {.findsOrigins = false});
}

TEST(Findings, AScriptThatForkingChangesIsJudgedInFreshProcesses) {
    const Script script = [](Machine& m) { m.print("out", {oneIf(m.conditions.process == Process::Forked)}); };
    expectFindings(script, {});
    EXPECT_EQ(simulate(slow, script).runs[0]->conditions.process, Process::Fresh);
}

} // namespace
} // namespace sleuth
