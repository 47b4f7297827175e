#include "core/engine/origins/marked_steps.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Made {
    int line;
    std::uint64_t digest;
    std::vector<std::uint32_t> sources;
    std::uint16_t flags = 0;
};

RunPtr runMaking(const std::vector<Made>& steps) {
    Run run;
    StepLog& log = run.log;
    for (const Made& made : steps) {
        log.steps.push_back({.digest = made.digest,
                             .label = static_cast<std::uint32_t>(log.labels.size()),
                             .firstSource = static_cast<std::uint32_t>(log.sources.size()),
                             .sourceCount = static_cast<std::uint16_t>(made.sources.size()),
                             .flags = made.flags});
        log.labels.push_back({.name = "aten::add", .at = {"repro.py", made.line}});
        log.sources.insert(log.sources.end(), made.sources.begin(), made.sources.end());
    }
    return std::make_shared<const Run>(std::move(run));
}

TEST(MarkedSteps, ADifferenceThatDiesOutFeedsNothing) {
    const MarkedSteps steps({runMaking({{1, 10}, {2, 20, {0}}, {3, 30}, {4, 40, {1, 2}}}),
                             runMaking({{1, 11}, {2, 20, {0}}, {3, 31}, {4, 41, {1, 2}}})},
                            false);
    EXPECT_THAT(steps.feeding(3), ElementsAre(2));
    EXPECT_THAT(steps.downstreamOf({true, false, false, false}), ElementsAre(false, false, false, false));
}

TEST(MarkedSteps, AnEqualWriteToPartOfATensorHidesNothing) {
    const auto making = [](std::uint64_t garbage, std::uint16_t flags) {
        return runMaking({{1, garbage}, {2, 20, {0}, flags}, {3, garbage, {1}}});
    };
    EXPECT_THAT(MarkedSteps({making(1, Step::Partial), making(2, Step::Partial)}, false).feeding(2), ElementsAre(0));
    EXPECT_THAT(MarkedSteps({making(1, 0), making(2, 0)}, false).feeding(2), IsEmpty());
}

TEST(MarkedSteps, AnExtraStepDoesNotMarkThoseAfterIt) {
    const MarkedSteps steps({runMaking({{1, 10}, {3, 30}}), runMaking({{1, 10}, {2, 20}, {3, 30}})}, false);
    EXPECT_THAT(steps.marks(), ElementsAre(false, true, false));
}

TEST(MarkedSteps, ThreadsMayMakeTheSameValuesInAnotherOrder) {
    const Contrast runs{runMaking({{1, 10}, {1, 20}, {1, 30}}), runMaking({{1, 20}, {1, 10}, {1, 31}})};
    EXPECT_THAT(MarkedSteps(runs, true).marks(), ElementsAre(false, false, true));
    EXPECT_THAT(MarkedSteps(runs, false).marks(), ElementsAre(true, true, true));
}

TEST(MarkedSteps, OfTheSameStoresInAnotherOrderTheLastIsBlamedIfTheResultReadsIt) {
    const auto storing = [](std::uint64_t first, std::uint64_t last, std::uint32_t read, std::uint16_t flags = 0) {
        return runMaking({{1, 5}, {2, first}, {2, last, {}, flags}, {3, read == 2 ? last : first, {0, read}}});
    };
    const MarkedSteps swapped({storing(10, 20, 2), storing(20, 10, 2)}, true);
    EXPECT_THAT(swapped.feeding(3), IsEmpty());
    EXPECT_EQ(swapped.lastStoreToPart(3), 2);
    EXPECT_FALSE(MarkedSteps({storing(10, 20, 2), storing(10, 20, 2)}, true).lastStoreToPart(3));
    EXPECT_FALSE(MarkedSteps({storing(10, 20, 1), storing(20, 10, 1)}, true).lastStoreToPart(3));
    EXPECT_FALSE(MarkedSteps({storing(10, 20, 2, Step::Unread), storing(20, 10, 2)}, true).lastStoreToPart(3));
}

} // namespace
} // namespace sleuth
