#include "core/model/catalogue.h"
#include "core/present/heatmap/bits.h"
#include "core/present/heatmap/histogram.h"
#include "core/present/words/edit_effect.h"
#include "core/present/words/finding_list.h"
#include "core/present/words/places.h"
#include "core/present/words/short_names.h"
#include "core/present/words/summary.h"
#include "core/present/words/typed_text.h"
#include "tests/view/values.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace sleuth {
namespace {

/// A finished investigation of one-element captures, each with the given cause if any.
Case caseWith(const std::vector<std::pair<std::string, std::optional<Cause>>>& captures) {
    Case found{.verdict = Verdict::Diverges,
               .tested = {allCauses.begin(), allCauses.end()},
               .complete = true,
               .runs = {std::make_shared<Run>()}};
    for (const auto& [name, cause] : captures) {
        found.captures.push_back({{.name = name, .value = floats({0})}});
        if (cause)
            found.captures.back().findings.push_back({.cause = *cause, .elements = {{0, 1}}});
    }
    return found;
}

TEST(Bits, SplitsEachKindOfNumber) {
    using Fields = std::vector<BitField>;
    EXPECT_EQ(bitFields({"bfloat16", 2}), (Fields{{"sign", 15, 1}, {"exponent", 7, 8}, {"mantissa", 0, 7}}));
    EXPECT_EQ(bitFields({"float8_e4m3fn", 1}), (Fields{{"sign", 7, 1}, {"exponent", 3, 4}, {"mantissa", 0, 3}}));
    EXPECT_EQ(bitFields({"complex64", 8}).at(4), (BitField{"imaginary exponent", 55, 8}));
    EXPECT_EQ(bitFields({"uint8", 1}), (Fields{{"value", 0, 8}}));
    EXPECT_EQ(hexText({"complex64", 8}, bytesOf(std::complex(1.0F, -2.0F))), "3f800000 c0000000");
}

TEST(Bits, ReadsTheSurroundingWordAsTextAndPointer) {
    const DenseArray array = arrayOf<std::uint32_t>("int32", {3}, {0x12345670, 0x7f3a, 0x00216948});
    EXPECT_EQ(otherReadings(array, 1).pointer, 0x7f3a12345670U);
    EXPECT_TRUE(otherReadings(array, 1).looksLikeAddress);
    EXPECT_EQ(otherReadings(array, 2).text, "Hi!.");
    EXPECT_EQ(otherReadings(array, 2).pointer, std::nullopt);
}

TEST(Summary, CountsWhatIsNotFinite) {
    constexpr float inf = std::numeric_limits<float>::infinity();
    EXPECT_EQ(takeCensus(floats({1, 0, inf, -inf, std::numeric_limits<float>::quiet_NaN()})), (Census{1, 2}));
}

TEST(Histogram, KeepsGarbageOutOfTheBins) {
    const TensorValue value = floats({0, 1, 1, 4, -7, 3e38F, std::numeric_limits<float>::quiet_NaN()});
    const Histogram histogram = takeHistogram(value, ComplexPart::Real, {Scale::Kind::Linear, 0, 4}, 4);
    EXPECT_EQ(histogram.bins, (std::vector<std::uint64_t>{1, 2, 0, 1}));
    EXPECT_EQ(describe(histogram), "Finite from -7 to 3e+38; 1 NaN, 1 zero, 1 below the range, 1 above the range");
    const Histogram widest = takeHistogram(value, ComplexPart::Real, Scale::spanning(-1.7e308, 1.7e308), 3);
    EXPECT_EQ(widest.bins, (std::vector<std::uint64_t>{0, 6, 0}));
}

TEST(ShortNames, KeepTheEndsThatTellThemApart) {
    sleuth::Run file;
    file.savedAs = "/home/me/runs/gpu/";
    EXPECT_EQ(conditionsText(file), "runs/gpu");
    EXPECT_EQ(shortName("encoder.layers.0.weight"), "encoder.layers.0.weight");
    EXPECT_EQ(shortName("encoder.layers.0.atté" + std::string(99, 'x') + "éion.out_proj.bias#2"),
              "encoder.layers.0.att…éion.out_proj.bias#2");
}

TEST(WindowWords, NameControlsAndLeaveTheScenariosOwnFlags) {
    EXPECT_EQ(
        sentenceOf(say("timed-out", "every run raised ValueError: {1}, raise --timeout"), Audience::Window),
        "Every run raised ValueError: {1}, raise --timeout; if it needs longer, raise the timeout under Options.");
    for (const auto wordings : catalogue::all) {
        for (const catalogue::Wording& wording : wordings) {
            const Message message{std::string(wording.code)};
            for (const char* ofCommandLine : {"--", "`tensorsleuth "})
                EXPECT_EQ(inWords(message, Audience::Window).find(ofCommandLine), std::string::npos) << wording.code;
        }
    }
    for (const Cause cause : allCauses)
        for (const char* ofCommandLine : {"--", "tensorsleuth run"})
            EXPECT_EQ(wordsFor(cause).advice.find(ofCommandLine), std::string::npos);
}

TEST(EditEffect, SaysWhatWasCuredLeftAndAdded) {
    const Case before = caseWith({{"a", Cause::Uninitialized}, {"b", Cause::Uninitialized}});
    const Case after = caseWith({{"a", {}}, {"b", Cause::Uninitialized}, {"c", Cause::Rng}});
    EXPECT_EQ(describeEdit(trackFindings(before, after)),
              "The edit cured `a` (uninitialized). The edit left `b` (uninitialized). New since the edit: `c` (rng).");
}

TEST(EditEffect, NeverCallsCuredWhatWasNotTested) {
    const Case before = caseWith({{"a", Cause::Uninitialized}});
    std::vector<Case> doubtful(5, caseWith({{"a", {}}}));
    doubtful[0].captures.clear();
    doubtful[1].complete = false;
    doubtful[2].tested = {Cause::Rng};
    doubtful[3].captures[0].noted.push_back({.cause = Cause::Uninitialized});
    doubtful[4].captures[0].findings.push_back({.cause = Cause::Unexplained});
    for (const Case& after : doubtful)
        EXPECT_TRUE(countByStatus(trackFindings(before, after)).ends_with("1 not shown to be cured"))
            << &after - doubtful.data();
}

TEST(EditEffect, OnlyAWholeMemcheckRunCuresWhatOnlyMemcheckSaw) {
    Case before = caseWith({{"a", Cause::Uninitialized}});
    before.captures[0].findings[0].example = {before.runs[0], before.runs[0]};
    Case after = caseWith({{"a", {}}});
    EXPECT_EQ(trackFindings(before, after).at(0).status, FixStatus::Untested);
    after.memcheck = MemcheckEvidence{.state = MemcheckEvidence::State::Partial};
    EXPECT_EQ(trackFindings(before, after).at(0).status, FixStatus::Untested);
    after.memcheck = MemcheckEvidence{.state = MemcheckEvidence::State::Complete};
    EXPECT_EQ(trackFindings(before, after).at(0).status, FixStatus::Cured);
}

TEST(FindingList, PutsFaultsFirstAndCountsTheRest) {
    Case found = caseWith({{"seeded", Cause::Rng}, {"raced", Cause::Threads}, {"read", Cause::OutOfBounds}});
    found.notes = {quote("Mind this.")};
    std::vector<std::string> titles;
    for (const FindingEntry& entry : listFindings(found, 2))
        titles.push_back(entry.title);
    EXPECT_EQ(titles, (std::vector<std::string>{"read: out-of-bounds", "raced: threads", "1 more", "Note"}));
    EXPECT_EQ(adviceFor(found), wordsFor(Cause::OutOfBounds).advice);
}

TEST(FindingList, FoldsOnlyWhatSharesAnOriginOrIsTooMuch) {
    Case found = caseWith({{"a", Cause::Uninitialized}, {"b", Cause::Uninitialized}, {"c", Cause::Uninitialized}});
    EXPECT_EQ(listFindings(found, 9).back().title, "c: uninitialized");
    const auto origin = std::make_shared<Origin>();
    for (CaptureReport& report : found.captures)
        report.findings[0].origin = origin;
    ASSERT_EQ(listFindings(found, 9).size(), 2U);
    EXPECT_EQ(listFindings(found, 9).back().sentence, "▸ It also reaches 2 more captures");
    EXPECT_EQ(listFindings(found, 9, {0}).back().report, &found.captures[2]);
    EXPECT_EQ(listFindings(found, 2, {0}).back().title, "1 more");
}

TEST(Places, BlameOnlyTheCulprit) {
    Origin origin{.allocated = {{"a.py", 2}}, .freed = BlockEvent{{"a.py", 5}}};
    EXPECT_EQ(std::ranges::count(placesOf(&origin, nullptr, nullptr), true, &Place::guilty), 0);
    origin.culprit = Culprit{{"a.py", 5}};
    const std::vector<Place> places = placesOf(&origin, nullptr, nullptr);
    ASSERT_EQ(places.size(), 2U);
    EXPECT_EQ(places[0].tag, "the culprit; frees the memory");
    EXPECT_TRUE(places[0].guilty);
    EXPECT_FALSE(places[1].guilty);
}

TEST(TypedText, ReadsAnIndex) {
    EXPECT_EQ(parseIndex({3, 4}, "[1, -1]"), 7U);
    for (const char* wrong : {"1", "1 2 3", "3, 0", "0, -5", "1, x", "1, 2.5"})
        EXPECT_EQ(parseIndex({3, 4}, wrong), std::nullopt) << wrong;
}

TEST(TypedText, FindsThePythonInABugReport) {
    EXPECT_EQ(scriptFromSnippet("Try:\r\n```python\r\nx = 1\r\n```\r\nIt fails:\n```\nError\n```"), "x = 1\n");
    EXPECT_EQ(scriptFromSnippet(">>> if x:\n...     print(x)\n1\n"), "if x:\n    print(x)\n");
    EXPECT_EQ(scriptFromSnippet("'''\n>>> f()\n'''\n"), "'''\n>>> f()\n'''\n");
}

} // namespace
} // namespace sleuth
