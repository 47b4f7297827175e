#include "core/engine/judge/judge.h"
#include "core/engine/memcheck/weigh.h"
#include "core/model/catalogue.h"
#include "core/present/words/memcheck_words.h"

#include <gmock/gmock.h>

#include <random>

namespace sleuth::memcheck {
namespace {

using Kind = GarbageSource::Kind;
using State = MemcheckEvidence::State;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// With one printed 4x3 capture, `out`.
Case stableCase() {
    Case found{.complete = true};
    found.tested.assign(allCauses.begin(), allCauses.end());
    found.runs = {std::make_shared<Run>(), std::make_shared<Run>()};
    found.captures = {{.capture = {.name = "out", .role = Role::Printed, .value = {.shape = {4, 3}}}}};
    judge(found);
    return found;
}

void addFinding(Case& found, Cause cause, const ElementSet& elements) {
    found.captures[0].findings.push_back(
        {.cause = cause, .elements = elements, .example = {found.runs[0], found.runs[1]}});
    judge(found);
}

void stopEarly(Case& found) {
    found.doubts.push_back({Doubt::Kind::Unfinished, say("stopped")});
    judge(found);
}

MemcheckEvidence undefinedFrom(Kind source, const ElementSet& elements, const std::string& name = "out") {
    const Definedness bits{.undefined = elements,
                           .withinFills = source == Kind::Heap ? elements : ElementSet(),
                           .sources = {{{source}, elements}}};
    return {.state = State::Complete, .captures = {{name, bits}}};
}

Case weighed(const MemcheckEvidence& evidence, Case found = stableCase()) {
    weigh(evidence, found);
    return found;
}

Case withError(const std::string& kind, Kind source) {
    return weighed({.state = State::Complete, .errors = {{.kind = kind, .text = "Its text", .source = {source}}}});
}

TEST(Weigh, CleanEvidenceChangesNothing) {
    const Case found = weighed({.state = State::Complete, .captures = {{"out", {}}}});
    EXPECT_EQ(found.verdict, Verdict::Stable);
    EXPECT_EQ(found.reason, stableCase().reason);
    EXPECT_TRUE(found.complete);
}

TEST(Weigh, HeapGarbageWithoutEffectStaysStableAndLeadsTheReason) {
    const Case found = weighed(undefinedFrom(Kind::Heap, {{2, 3}, {5, 6}, {8, 9}, {11, 12}}));
    EXPECT_EQ(found.verdict, Verdict::Stable);
    EXPECT_THAT(sentenceOf(found.reason),
                StartsWith("In `out`, 4 of 12 elements (the last column) are undefined for memcheck, "
                           "with no effect seen"));
}

TEST(Weigh, NoEffectIsClaimedOnlyWhereTheFillsWereTested) {
    Case untested = stableCase();
    untested.tested.clear();
    stopEarly(untested);
    EXPECT_THAT(sentenceOf(weighed(undefinedFrom(Kind::Heap, {{0, 1}}), untested).reason), Not(HasSubstr("no effect")));
}

TEST(Weigh, GarbageOfUnknownSourceIsInconclusive) {
    EXPECT_EQ(weighed(undefinedFrom(Kind::Unknown, {{0, 1}})).verdict, Verdict::Inconclusive);
}

TEST(Weigh, StackGarbageIsAFindingApartFromTheFactors) {
    Case before = stableCase();
    addFinding(before, Cause::Uninitialized, {{0, 2}});
    const Case found = weighed(undefinedFrom(Kind::Stack, {{1, 4}}), before);
    const std::vector<Finding>& findings = found.captures[0].findings;
    ASSERT_EQ(findings.size(), 2U);
    EXPECT_EQ(findings[0].elements, (ElementSet{{0, 2}}));
    EXPECT_EQ(findings[1].elements, (ElementSet{{2, 4}}));
    EXPECT_FALSE(isFromMemcheck(findings[0]));
    EXPECT_TRUE(isFromMemcheck(findings[1]));
}

TEST(Weigh, ALeftoverCountsOnlyWhereThereIsNoResult) {
    Case found = stableCase();
    found.captures.push_back({.capture = {.name = "scratch", .value = {.shape = {2}}}});
    const MemcheckEvidence evidence = undefinedFrom(Kind::Stack, {{0, 2}}, "scratch");
    EXPECT_EQ(weighed(evidence, found).verdict, Verdict::Stable);
    found.captures.erase(found.captures.begin());
    EXPECT_EQ(weighed(evidence, found).verdict, Verdict::Diverges);
}

TEST(Weigh, AnErrorPassesOnlyIfTheFillsVariedWhatWasRead) {
    for (const auto& [kind, source, verdict] : {std::tuple("InvalidRead", Kind::BesideBlock, Verdict::Stable),
                                                {"InvalidRead", Kind::FreedBlock, Verdict::Stable},
                                                {"UninitCondition", Kind::Heap, Verdict::Stable},
                                                {"SomethingNew", Kind::Unknown, Verdict::Stable},
                                                {"InvalidRead", Kind::Elsewhere, Verdict::Inconclusive},
                                                {"InvalidWrite", Kind::BesideBlock, Verdict::Inconclusive},
                                                {"UninitCondition", Kind::Stack, Verdict::Inconclusive},
                                                {"UninitValue", Kind::Unknown, Verdict::Inconclusive}}) {
        const Case found = withError(kind, source);
        EXPECT_EQ(found.verdict, verdict) << kind << " on " << nameOf(source);
        EXPECT_THAT(sentenceOf(found.reason), StartsWith("Memcheck reports \"Its text\""));
    }
}

TEST(Weigh, AnAllClearIsWithdrawn) {
    Case unseeded = stableCase();
    addFinding(unseeded, Cause::Rng, {{0, 12}});
    const Case found = weighed({.obstacle = quote("there is none")}, unseeded);
    EXPECT_EQ(found.verdict, Verdict::Inconclusive);
    EXPECT_EQ(sentenceOf(found.reason), "Memcheck did not run: there is none; also, in `out`, all 12 elements depend "
                                        "on random numbers that your script does not seed.");
}

TEST(Weigh, NeverImprovesAVerdictAndPutsEachElementInOneGroup) {
    std::mt19937 random(3);
    const auto someElements = [&] {
        ElementSet elements;
        for (std::uint64_t index = 0; index < 12; ++index)
            if (random() % 3 == 0)
                elements.append(index);
        return elements;
    };
    for (int trial = 0; trial < 500; ++trial) {
        Case before = stableCase();
        if (random() % 2 == 0)
            addFinding(before, allCauses.at(random() % allCauses.size()), someElements());
        else if (random() % 2 == 0)
            stopEarly(before);
        MemcheckEvidence evidence = undefinedFrom(static_cast<Kind>(random() % 6), someElements());
        evidence.state = static_cast<State>(random() % 3);
        const Case after = weighed(evidence, before);

        if (before.verdict != Verdict::Stable || evidence.state != State::Complete) {
            ASSERT_NE(after.verdict, Verdict::Stable) << trial;
        }
        if (before.verdict == Verdict::Diverges && isFault(before.captures[0].findings[0])) {
            ASSERT_EQ(after.verdict, Verdict::Diverges) << trial;
            ASSERT_FALSE(after.captures[0].findings.empty()) << trial;
        }
        ElementSet seen;
        for (const CombinedElements& group : combine(after, after.captures[0])) {
            ASSERT_TRUE((seen & group.elements).empty()) << trial;
            seen = seen | group.elements;
        }
        ASSERT_EQ(seen, (ElementSet{{0, 12}})) << trial;
    }
}

} // namespace
} // namespace sleuth::memcheck
