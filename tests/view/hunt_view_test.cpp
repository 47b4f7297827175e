#include "core/hunt/catalog.h"
#include "core/hunt/view/hunt_view.h"
#include "core/model/scenario.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace sleuth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Cell quiet(const std::string& op, const std::string& dtype = "float32") {
    return {.op = op, .dtype = dtype, .done = true, .tested = 5};
}

Hunt quietOperators(std::size_t count) {
    Hunt hunt;
    for (std::size_t number = 0; number < count; ++number)
        hunt.cells.push_back(quiet("op" + std::to_string(10'000 + number)));
    return hunt;
}

TEST(HuntGrid, SortsOperatorsAndKeepsTheOrderOfDtypes) {
    const Hunt hunt{.cells = {quiet("sub"), quiet("T"), quiet("add"), {.op = "sub", .dtype = "bool"}}};
    const HuntGrid grid(hunt);
    EXPECT_THAT(grid.operators(), ElementsAre("add", "sub", "T"));
    EXPECT_THAT(grid.dtypes(), ElementsAre("float32", "bool"));
    EXPECT_EQ(grid.cellAt(1, 1), &hunt.cells[3]);
    EXPECT_EQ(grid.markAt(1, 1), HuntMark::Pending);
    EXPECT_EQ(grid.cellAt(0, 1), nullptr);
    EXPECT_EQ(grid.markAt(0, 1), HuntMark::NoCell);
}

TEST(HuntGrid, FiltersByNameAndByFindings) {
    Hunt hunt{.cells = {quiet("add"), quiet("addmm"), quiet("T"), quiet("addmm", "int8")}};
    hunt.cells.back().suspects = 1;
    const HuntGrid grid(hunt);
    EXPECT_THAT(grid.rowsMatching("ADD", false), ElementsAre(0, 1));
    EXPECT_THAT(grid.rowsMatching("t", false), ElementsAre(2));
    EXPECT_THAT(grid.rowsMatching("", true), ElementsAre(1));
    EXPECT_THAT(grid.rowsMatching("t", true), ElementsAre());
}

TEST(HuntGrid, SqueezingLosesNoHitAndCallsNothingPendingQuiet) {
    for (const std::size_t row : std::initializer_list<std::size_t>{0, 1, 1499, 2999}) {
        Hunt hunt = quietOperators(3000);
        hunt.cells[row].hits = {addHit(hunt, {.kind = Hit::Kind::Crash})};
        hunt.cells[1000].done = false;
        const HuntGrid grid(hunt);
        const std::vector<HuntMark> pixels = grid.squeeze(grid.rowsMatching("", false), 0, 300);
        EXPECT_EQ(std::ranges::count(pixels, HuntMark::Crash), 4) << row;
        EXPECT_EQ(pixels[row / 10], HuntMark::Crash) << row;
        EXPECT_EQ(pixels[100], HuntMark::Pending);
        EXPECT_EQ(std::ranges::count(pixels, HuntMark::Quiet), 295);
        EXPECT_THAT(grid.squeeze({row}, 0, 2), ElementsAre(HuntMark::Crash, HuntMark::Crash));
        EXPECT_THAT(grid.squeeze({row}, 0, 0), ElementsAre());
    }
}

TEST(HuntMarks, EachHasItsOwnGlyphColourAndName) {
    std::set<std::string> words;
    std::set<std::pair<std::optional<Colour>, double>> colours;
    constexpr auto count = static_cast<std::size_t>(HuntMark::Uninitialized) + 1;
    for (std::size_t number = 0; number < count; ++number) {
        const HuntMarkLook look = lookOf(static_cast<HuntMark>(number));
        words.insert({look.glyph, look.name});
        colours.emplace(look.colour, look.strength);
    }
    EXPECT_EQ(words.size(), 2 * count);
    EXPECT_EQ(colours.size(), count);
    for (const Cause cause : memoryCauses)
        EXPECT_EQ(lookOf(markOf(Hit{.cause = cause})).colour, lookOf(shadeOf(cause), {}).fill);
}

TEST(HuntMarks, ACellShowsItsWorstHitAndNamesThemAll) {
    Hunt hunt = quietOperators(1);
    Cell& cell = hunt.cells[0];
    cell.hits = {addHit(hunt, {.origin = "a loop", .kind = Hit::Kind::Hang, .call = {.op = "a"}}),
                 addHit(hunt, {.origin = "a block", .cause = Cause::OutOfBounds, .call = {.op = "z"}})};
    cell.doubts = {{.reason = "it did not repeat"}};
    EXPECT_EQ(markOf(hunt, cell), HuntMark::OutOfBounds);
    EXPECT_THAT(describeInFull(hunt, cell),
                testing::AllOf(HasSubstr("op10000 in float32: out-of-bounds"), HasSubstr(describe(cell)),
                               HasSubstr("a loop"), HasSubstr("a block"), HasSubstr("it did not repeat")));
}

TEST(HuntView, ListsEveryDoubtfulAndUntestedCell) {
    Hunt hunt{.cells = {quiet("add"), quiet("mul")}};
    hunt.cells[0].suspects = 2;
    for (const char* dtype : {"int8", "int16"})
        hunt.cells.push_back({.op = "mul", .dtype = dtype, .done = true, .problem = "its samples raise"});
    const HuntView view(hunt);
    ASSERT_EQ(view.doubts.size(), 1);
    EXPECT_EQ(view.doubts[0].title, "add in float32");
    EXPECT_THAT(view.untested,
                ElementsAre(HuntEntry{HuntMark::Untested, "mul in int8, int16", "its samples raise", "mul", "int8"}));
}

TEST(HuntView, AdviceOnAPatternNamesNoFlag) {
    Hunt hunt{.settings = {.operators = {"nothing"}}};
    try {
        planCells(hunt, {{"add", "add", {"float32"}}}, "");
        FAIL() << "no operator has that name";
    } catch (const CannotRun& refusal) {
        EXPECT_THAT(inWords(refusal.message, Audience::Window),
                    testing::AllOf(HasSubstr("`nothing`"), testing::Not(HasSubstr("--"))));
    }
}

TEST(HuntView, SplitsTypedLists) {
    EXPECT_THAT(splitList(" linalg.*,add , mul\tsub,"), ElementsAre("linalg.*", "add", "mul", "sub"));
    EXPECT_THAT(splitList(" , "), ElementsAre());
}

} // namespace
} // namespace sleuth
