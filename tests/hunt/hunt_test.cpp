#include "core/hunt/catalog.h"
#include "core/hunt/hunt_file.h"
#include "core/hunt/summary.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

using testing::HasSubstr;

Cell quiet(const std::string& op, const std::string& dtype = "float32", double seconds = 1) {
    return {.op = op, .dtype = dtype, .done = true, .tested = 1000, .seconds = seconds};
}

Hunt planned(const Shards& shards, const HuntSettings& settings = {}) {
    Hunt hunt{.settings = normalized(settings), .shards = shards};
    planCells(hunt,
              {{"div.floor", "div", {"float32", "int64"}},
               {"add", "add", {"bool", "float32"}},
               {"empty", "empty", {"float32"}, "undefined"},
               {"nn.functional.gelu", "nn.functional.gelu", {"float32"}},
               {"div.trunc", "div", {"int64"}}},
              "");
    return hunt;
}

std::vector<std::string> pairsOf(const Hunt& hunt) {
    std::vector<std::string> pairs;
    pairs.reserve(hunt.cells.size());
    for (const Cell& cell : hunt.cells)
        pairs.push_back(cell.op + " " + cell.dtype);
    return pairs;
}

TEST(HuntPlan, TriesEveryOperatorInFloat32First) {
    EXPECT_THAT(pairsOf(planned({})),
                testing::ElementsAre("add float32", "div.floor float32", "nn.functional.gelu float32",
                                     "div.floor int64", "div.trunc int64", "add bool"));
}

TEST(HuntPlan, ShardsShareOutEveryPairOnce) {
    for (int count = 1; count <= 6; ++count) {
        std::vector<std::string> pairs;
        for (int number = 1; number <= count; ++number) {
            const Hunt shard = planned({{number}, count});
            EXPECT_EQ(shard.catalog, planned({}).catalog);
            std::ranges::copy(pairsOf(shard), std::back_inserter(pairs));
        }
        EXPECT_THAT(pairs, testing::UnorderedElementsAreArray(pairsOf(planned({})))) << count;
    }
}

TEST(HuntPlan, ANameChoosesItsVariants) {
    EXPECT_THAT(pairsOf(planned({}, {.operators = {" torch.div"}, .dtypes = {"long"}})),
                testing::ElementsAre("div.floor int64", "div.trunc int64"));
}

TEST(HuntPlan, ANameMayItselfBeginWithTorch) {
    Hunt hunt{.settings = normalized({.operators = {"torch.ops.*"}})};
    planCells(hunt, {{"torch.ops.a", "torch.ops.a", {"bool"}}, {"b", "b", {"bool"}}}, "");
    EXPECT_THAT(pairsOf(hunt), testing::ElementsAre("torch.ops.a bool"));
}

TEST(HuntPlan, SaysWhyAChoiceLeavesNothing) {
    EXPECT_THAT([] { planned({}, {.operators = {"gelu"}}); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("did you mean `nn.functional.gelu`")));
    EXPECT_THAT([] { planned({}, {.operators = {"empty"}}); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("`empty` is left out, since undefined")));
}

TEST(HuntSummary, FindsNothingOnlyIfEverythingWasTested) {
    const Hunt clean{.torchVersion = "2.0", .cells = {quiet("add"), quiet("mul")}};
    EXPECT_EQ(summarize(clean).verdict, HuntVerdict::NothingFound);
    EXPECT_EQ(summarize(clean).reason, "No hit in 2,000 calls on torch 2.0.");
    for (const auto spoil :
         {+[](Hunt& hunt) { hunt.cells[0].done = false; }, +[](Hunt& hunt) { hunt.cells[0].suspects = 1; },
          +[](Hunt& hunt) { hunt.cells[0].problem = "it raised"; },
          +[](Hunt& hunt) { hunt.cells[0].tested = hunt.cells[1].tested = 0; },
          +[](Hunt& hunt) {
              hunt.shards = {{1, 3}, 3};
          }}) {
        Hunt spoiled = clean;
        spoil(spoiled);
        EXPECT_EQ(summarize(spoiled).verdict, HuntVerdict::Inconclusive) << summarize(spoiled).reason;
    }
}

TEST(HuntSummary, ExpectsAnOperatorToTakeAsLongAsInAnotherDtype) {
    Hunt hunt{.cells = {{.op = "slow", .dtype = "int64"}, {.op = "new", .dtype = "int64"}}};
    EXPECT_FALSE(summarize(hunt).secondsLeft);
    hunt.cells.insert(hunt.cells.end(), {quiet("slow", "float32", 9), quiet("quick", "float32", 1)});
    EXPECT_EQ(summarize(hunt).secondsLeft, 9 + 5);
}

TEST(Hits, GetNamesThatAreFitForFilesAndFree) {
    Hunt hunt;
    const CallName call{.op = "../<lambda>", .mode = "backward"};
    EXPECT_EQ(addHit(hunt, {.origin = "here", .call = call}), "____lambda_-backward-uninitialized");
    EXPECT_EQ(addHit(hunt, {.origin = "there", .call = call}), "____lambda_-backward-uninitialized-2");
    EXPECT_EQ(addHit(hunt, {.origin = "here", .call = {.op = "other"}}), "____lambda_-backward-uninitialized");
    EXPECT_EQ(parseHunt(huntJson(hunt)), hunt);
}

TEST(Hits, AHeadingStaysAComment) {
    EXPECT_EQ(headingOf({.call = {.op = "a\nb()\rc()", .dtype = "bool"}, .effect = "It\ncrashed."}, "2.0"),
              "# a b()\\x0dc() in bool, on torch 2.0.\n# It crashed.\n");
}

TEST(HuntOptions, ReadsDurationsAndShards) {
    EXPECT_EQ(parseDuration("90"), 90);
    EXPECT_EQ(parseDuration("20 min"), 1200);
    EXPECT_EQ(parseDuration("1.5h"), 5400);
    for (const char* bad : {"", "0", "-1s", "1h30m", "nan", "inf", "1:30"})
        EXPECT_THROW(std::ignore = parseDuration(bad), std::invalid_argument) << bad;
    EXPECT_EQ(parseShard("08/10"), (Shards{{8}, 10}));
    for (const char* bad : {"", "1", "/4", "0/4", "5/4", "1/4/2", "1/99999999999"})
        EXPECT_THROW(std::ignore = parseShard(bad), std::invalid_argument) << bad;
}

} // namespace
} // namespace sleuth
