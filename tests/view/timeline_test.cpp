#include "core/present/timeline/chart.h"
#include "core/present/timeline/outline.h"
#include "tests/view/values.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace sleuth {
namespace {

using Phase = StepLabel::Phase;
using testing::ElementsAre;

StepLabel stepIn(const std::string& name, const std::string& module, int line, Phase phase = Phase::Forward) {
    return {.name = name, .at = {"/a/train.py", line}, .module = module, .phase = phase};
}

std::shared_ptr<const StepIndex> indexOf(std::vector<StepLabel> labels, const std::vector<Timeline::Entry>& entries,
                                         std::uint32_t source) {
    Timeline timeline{.labels = std::move(labels), .source = source, .watchedRun = 2, .referenceRun = 1};
    timeline.setEntries(entries);
    const auto found = std::make_shared<Case>();
    found->findings.push_back({.origin = std::make_shared<const Origin>(Origin{.timeline = timeline})});
    return std::make_shared<const StepIndex>(storyOf(found));
}

/// Garbage is made at line 3, and a module first reads it in iteration 1.
std::shared_ptr<const StepIndex> twoIterations() {
    return indexOf({stepIn("aten::empty", "", 3), stepIn("aten::mm", "net.layers.0", 9),
                    stepIn("aten::add", "net.layers.1", 5), stepIn("aten::mm", "net.layers.0", 9, Phase::Backward),
                    stepIn("aten::add_", "", 12, Phase::Optimizer)},
                   {{0, 0, 1, 0},
                    {1, 0, 0, 0},
                    {2, 0, 0, 0},
                    {3, 0, 0, 0},
                    {4, 0, 0, 0},
                    {1, 1, 0, 1},
                    {2, 1, 1, 1},
                    {3, 1, 1, 1},
                    {4, 1, 1, 1}},
                   0);
}

std::vector<std::string> titlesIn(const Outline& outline, const OutlineNode& node) {
    std::vector<std::string> titles;
    for (const OutlineNode& part : outline.partsOf(node))
        titles.push_back(outline.titleOf(part));
    return titles;
}

TEST(StepIndex, SaysWhereTheFaultBeginsAndWhichModuleItReachesFirst) {
    EXPECT_EQ(twoIterations()->summary(),
              "It first shows in `aten::empty` at train.py:3, iteration 0. The first module that it reaches is "
              "`net.layers.1`, in iteration 1. 4 of 9 steps differ between runs.");
    EXPECT_EQ(twoIterations()->describeStep(8), "`aten::add_` in the optimizer at train.py:12, iteration 1");
}

TEST(StepIndex, FindsTheMarkedStepsOnEitherSide) {
    const auto steps = twoIterations();
    EXPECT_EQ(steps->nextMarked(1), 6U);
    EXPECT_EQ(steps->nextMarked(9), std::nullopt);
    EXPECT_EQ(steps->previousMarked(6), 0U);
    EXPECT_EQ(steps->previousMarked(0), std::nullopt);
    EXPECT_EQ(steps->markedIn(5, 8), 2U);
}

TEST(Outline, NestsIterationPhaseModuleAndOperator) {
    const Outline outline(twoIterations());
    EXPECT_THAT(titlesIn(outline, outline.whole()), ElementsAre("Iteration 0", "Iteration 1"));
    const OutlineNode first = outline.partsOf(outline.whole())[0];
    EXPECT_THAT(titlesIn(outline, first), ElementsAre("Forward", "Backward", "Optimizer"));
    const std::vector<OutlineNode> phases = outline.partsOf(first);
    EXPECT_THAT(titlesIn(outline, phases[0]), ElementsAre("empty", "net.layers"));
    EXPECT_THAT(titlesIn(outline, outline.partsOf(phases[0])[1]), ElementsAre("net.layers.0", "net.layers.1"));
    EXPECT_THAT(titlesIn(outline, phases[1]), ElementsAre("net.layers.0"));
}

TEST(Outline, LeavesOutLevelsThatTellNothingApart) {
    const Outline outline(
        indexOf({stepIn("aten::ones", "", 1), stepIn("aten::sum", "", 2)}, {{0, 0, 0, 0}, {1, 0, 1, 0}}, 1));
    EXPECT_THAT(titlesIn(outline, outline.whole()), ElementsAre("ones", "sum"));
}

TEST(Outline, HoldsEveryStepOnceAndInOrderWithShortLists) {
    std::minstd_rand random(17);
    std::vector<StepLabel> labels;
    for (const char* module : {"", "a", "a.b", "a.b.c", "a.bc", "d", "d.", ".e"})
        for (const Phase phase : {Phase::Forward, Phase::Backward})
            labels.push_back(stepIn("aten::mm", module, 1, phase));
    for (const std::uint32_t stepsAnIteration : {1U, 7U, 30'000U}) {
        std::vector<Timeline::Entry> entries;
        for (std::uint32_t step = 0; step < 20'001; ++step)
            entries.push_back({static_cast<std::uint32_t>(random() % labels.size()), step / stepsAnIteration, 0, 0});
        const Outline outline(indexOf(labels, entries, 0));
        std::uint32_t seen = 0;
        for (std::vector<OutlineNode> left{outline.whole()}; !left.empty();) {
            const OutlineNode node = left.back();
            left.pop_back();
            ASSERT_EQ(node.begin, seen);
            seen += node.kind == OutlineNode::Kind::Step ? 1 : 0;
            const std::vector<OutlineNode> parts = outline.partsOf(node);
            ASSERT_LE(parts.size(), Outline::mostParts);
            left.insert(left.end(), parts.rbegin(), parts.rend());
        }
        EXPECT_EQ(seen, entries.size());
    }
}

TEST(Chart, HasARowForEachModuleAndTheLineWhereItBegins) {
    const Chart chart = makeChart(*twoIterations());
    std::vector<std::string> names;
    for (const Chart::Row& row : chart.rows)
        names.push_back(row.name);
    EXPECT_THAT(names, ElementsAre("train.py:3", "net.layers.0", "net.layers.1", "the optimizer"));
    EXPECT_THAT(chart.ticks, ElementsAre(testing::FieldsAre(0, 0), testing::FieldsAre(5, 1)));
    EXPECT_EQ(chart.stepNear(2, 3, 0), 2U);
    EXPECT_EQ(chart.stepNear(2, 3, 3), 6U);
}

TEST(Chart, KeepsOneMarkedStepAndItsModuleAmongMany) {
    std::vector<StepLabel> labels;
    for (int block = 0; block < 30; ++block)
        for (const char* part : {".attention", ".mlp"})
            labels.push_back(stepIn("aten::mm", "net.blocks." + std::to_string(block) + part, 1));
    constexpr std::uint32_t source = 123'457;
    std::vector<Timeline::Entry> entries;
    for (std::uint32_t step = 0; step < 200'000; ++step)
        entries.push_back({step % 60, step / 60, step == source ? 1U : 0U, 0});
    const Chart chart = makeChart(*indexOf(labels, entries, source));
    EXPECT_EQ(chart.rows.size(), 31U);
    EXPECT_EQ(chart.columns, Chart::mostColumns);
    const std::uint32_t row = chart.rowOfLabel[source % 60];
    EXPECT_EQ(chart.rows[row].name, "net.blocks.18.mlp");
    EXPECT_EQ(chart.stepNear(row, chart.columnOf(source) + 2, 2), source);
}

TEST(Story, OpensOnTheStepThatShowsThePattern) {
    const TensorValue right = floats({0, 0, 0});
    Origin origin{.source = "table",
                  .timeline = Timeline{.labels = {stepIn("aten::add", "net", 1)},
                                       .kept = {{0, floats({1, 1, 1}), right},
                                                {1, floats({0}), floats({0})},
                                                {2, floats({0, 1, 1}), right},
                                                {3, floats({1}), floats({0})},
                                                {4, floats({0, 0, 1}), right}}}};
    const Story story{nullptr, &*origin.timeline, &origin};
    CaptureReport leading{.capture = {.name = "table", .value = right}, .findings = {{.elements = {{0, 3}}}}};
    EXPECT_EQ(openingStep(story, &leading), 2U);
    leading.findings[0].elements = {{1, 3}};
    EXPECT_EQ(openingStep(story, &leading), std::nullopt);
    origin.source.clear();
    EXPECT_EQ(openingStep(story, &leading), 0U);
}

TEST(Story, MarksTheElementsOfAStepThatDifferOrAreNotFinite) {
    Story story = twoIterations()->story();
    const TensorValue value = floats({1, NAN, 4});
    const Case differing = caseOfStep(story, stepIn("aten::add", "", 5), {6, value, floats({1, 2, 3})});
    EXPECT_EQ(differing.captures.at(0).findings.at(0).elements, ElementSet({{1, 3}}));
    EXPECT_EQ(differing.runs.at(0)->find("aten::add")->value, floats({1, 2, 3}));
    EXPECT_TRUE(caseOfStep(story, {}, {6, value, value}).captures.at(0).findings.empty());

    const Timeline alone;
    story.timeline = &alone;
    EXPECT_EQ(caseOfStep(story, {}, {6, value}).captures.at(0).findings.at(0).elements, ElementSet({{1, 2}}));
}

} // namespace
} // namespace sleuth
