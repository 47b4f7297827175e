#include "core/engine/answers/expected.h"
#include "core/engine/investigate.h"
#include "core/engine/judge/judge.h"
#include "core/engine/plan/planner.h"
#include "core/model/catalogue.h"
#include "tests/units/tensors.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace sleuth {
namespace {

using DoubtKind = Doubt::Kind;

/// With a printed capture for each cause, named after it, and one named `steady`.
Case judgedCase(const std::vector<Cause>& causes, std::vector<Doubt> doubts = {}) {
    const auto baseline = std::make_shared<Run>();
    baseline->add({.name = "steady", .role = Role::Printed, .value = floats({1})});
    Case found{.tested = {standardFactors.begin(), standardFactors.end()},
               .captures = {{baseline->captures[0]}},
               .doubts = std::move(doubts),
               .runs = {baseline, std::make_shared<Run>()}};
    for (const Cause cause : causes)
        found.captures.push_back(
            {{.name = std::string(wordsFor(cause).name), .role = Role::Printed, .value = floats({0})},
             {{.cause = cause, .elements = {{0, 1}}, .example = {found.runs[0], found.runs[1]}}}});
    judge(found);
    return found;
}

Doubt doubtOf(DoubtKind kind) {
    return {kind, say("cannot-run", "doubt " + std::to_string(static_cast<int>(kind)))};
}

TEST(Judge, AFaultOutranksADoubtAndADoubtOutranksUnseededNumbers) {
    EXPECT_EQ(judgedCase({}).verdict, Verdict::Stable);
    EXPECT_EQ(judgedCase({Cause::Rng}).verdict, Verdict::Diverges);
    for (const DoubtKind kind : {DoubtKind::Runs, DoubtKind::Unfinished, DoubtKind::NotCompared, DoubtKind::Seeds,
                                 DoubtKind::Answer, DoubtKind::MemcheckFellShort, DoubtKind::MemcheckSawUntested}) {
        EXPECT_EQ(judgedCase({}, {doubtOf(kind)}).verdict, Verdict::Inconclusive);
        EXPECT_EQ(judgedCase({Cause::Rng}, {doubtOf(kind)}).verdict, Verdict::Inconclusive);
        EXPECT_EQ(judgedCase({Cause::Threads}, {doubtOf(kind)}).verdict, Verdict::Diverges);
    }
    EXPECT_EQ(judgedCase({}, {doubtOf(DoubtKind::MemcheckSawNoEffect)}).verdict, Verdict::Stable);
}

TEST(Judge, TheWorstFindingIsTheReasonInWhateverOrderTheyCame) {
    std::vector causes{Cause::OutOfBounds, Cause::Wrong, Cause::Threads, Cause::Rng};
    do {
        ASSERT_EQ(sentenceOf(judgedCase(causes).reason),
                  "In `out-of-bounds`, the value depends on memory outside an allocated block.");
    } while (std::ranges::next_permutation(causes).found);
}

TEST(Judge, AnOutrankedDoubtIsANoteOnceHoweverOftenTheCaseIsJudged) {
    const Doubt ofRuns = doubtOf(DoubtKind::Runs);
    const Doubt ofSeeds = doubtOf(DoubtKind::Seeds);
    Case found = judgedCase({}, {ofSeeds, ofRuns});
    judge(found);
    EXPECT_EQ(found.reason, ofRuns.why);
    EXPECT_EQ(notesOf(found), std::vector{ofSeeds.why});

    checkAnswers(found, {{"steady", floats({2})}}, {});
    judge(found);
    EXPECT_EQ(found.verdict, Verdict::Diverges);
    EXPECT_EQ(leadingCode(found.reason), "wrong-answer");
    EXPECT_EQ(notesOf(found), (std::vector{ofSeeds.why, ofRuns.why}));
}

TEST(Judge, MemoryIsCalledClearOnlyIfItWasTestedAndMemcheckHasNoDoubt) {
    Case found = judgedCase({}, {{DoubtKind::Unfinished, say("stopped")}});
    EXPECT_TRUE(sentenceOf(found.reason).starts_with("No memory fault was found, but the search was stopped"));
    EXPECT_EQ(leadingCode(found.reason), "stopped");

    Case untested = found;
    untested.tested.clear();
    judge(untested);
    EXPECT_EQ(untested.reason, say("stopped"));

    found.doubts.push_back(doubtOf(DoubtKind::MemcheckSawUntested));
    judge(found);
    EXPECT_EQ(found.reason, joinClauses({say("stopped"), found.doubts.back().why}));
}

TEST(Judge, ARightAnswerTakesThePlaceOfTheCaution) {
    Case found = judgedCase({});
    EXPECT_TRUE(found.reason.mentions(say("only-repeatable")));
    checkAnswers(found, {{"steady", floats({1})}}, {});
    EXPECT_FALSE(found.reason.mentions(say("only-repeatable")));
    EXPECT_TRUE(found.reason.mentions(say("answer-matches", "steady")));
    EXPECT_EQ(leadingCode(found.reason), "stable");
}

TEST(Judge, ACaseWithoutRunsIsNeverStable) {
    Case found{.verdict = Verdict::Stable};
    judge(found);
    EXPECT_EQ(found.verdict, Verdict::Inconclusive);
}

class UnstartableRunner : public Runner {
public:
    sleuth::Run run(int /*number*/, const Conditions& /*conditions*/, double /*timeoutSeconds*/,
                    const std::stop_token& /*stop*/) override {
        throw CannotRun(say("no-interpreter"), "its own words");
    }
};

TEST(Judge, WhatKeepsAScenarioFromRunningIsTheReasonWithItsCode) {
    UnstartableRunner runner;
    const Case found = investigate(runner, {}, {.seed = 3, .formerName = "old.py", .notes = {quote("Mind this.")}});
    EXPECT_EQ(found.verdict, Verdict::Inconclusive);
    EXPECT_EQ(found.reason, say("no-interpreter"));
    EXPECT_EQ(found.details, "its own words");
    EXPECT_EQ(found.scenario.name, "old.py");
    EXPECT_EQ(found.options, (std::vector<std::string>{"--seed", "3"}));
    EXPECT_EQ(noteSentences(found), std::vector<std::string>{"Mind this."});
}

} // namespace
} // namespace sleuth
