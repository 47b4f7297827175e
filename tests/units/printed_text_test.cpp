#include "core/engine/difference/text.h"

#include <gtest/gtest.h>

namespace sleuth {
namespace {

TextDifference differenceOf(std::string_view one, std::string_view other, const TextRules& rules = {}) {
    sleuth::Run first;
    first.seconds = 1;
    sleuth::Run second = first;
    first.processIds = {4711};
    second.processIds = {4712};
    return compareText({first, one}, {second, other}, rules);
}

bool differsAfterLearning(std::string_view baseline, std::string_view repeat, std::string_view other,
                          bool anyOrder = false) {
    TextMask mask;
    mask.learn(baseline, repeat, {[](auto, auto) { return true; }, [](const Words&, bool) { return true; }});
    return differenceOf(baseline, other, {.masks = {&mask}, .anyOrder = anyOrder}).change.has_value();
}

TEST(PrintedText, AWordThatShowsItsReasonIsMasked) {
    for (const auto& [one, other] : std::initializer_list<std::pair<const char*, const char*>>{
             {"wrote log_4711.txt", "wrote log_4712.txt"},
             {"<Model object at 0x1c40>", "<Model object at 0x1d80>"},
             {"thread 140231118423744", "thread 139871412119232"},
             {"12:59:59,998 ok", "13:00:00,001 ok"},
             {"elapsed: 0.1s", "elapsed: 0.3s"},
             {"aten::mm 61.2% 999 us", "aten::mm 58.9% 1.02 ms"}}) {
        const TextDifference difference = differenceOf(one, other);
        EXPECT_FALSE(difference.change) << one;
        EXPECT_EQ(difference.maskedLine, one);
    }
}

TEST(PrintedText, ANumberThatMerelyLooksLikeOneIsNot) {
    for (const auto& [one, other] :
         std::initializer_list<std::pair<const char*, const char*>>{{"loss 0.4711", "loss 0.4712"},
                                                                    {"count 4712", "count 4711"},
                                                                    {"elapsed: 0.1s", "elapsed: 1.5e16s"},
                                                                    {"waits 0.1 s", "waits nan s"},
                                                                    {"accuracy 61.2%", "accuracy 58.9%"},
                                                                    {"12:00:00 loss 1", "12:00:01 loss 2"}})
        EXPECT_TRUE(differenceOf(one, other).change) << one;
}

TEST(PrintedText, AMaskHidesOnlyTheWordsThatVary) {
    EXPECT_FALSE(differsAfterLearning("loss=1.5,time=10", "loss=1.5,time=20", "loss=1.5,time=12.25"));
    EXPECT_TRUE(differsAfterLearning("loss=1.5,time=10", "loss=1.5,time=20", "loss=2.5,time=10"));
    EXPECT_TRUE(differsAfterLearning("loss=1.5,time=10", "loss=1.5,time=20", "loss=1.5,time=nan"));
}

TEST(PrintedText, TwoBareNumbersAreToldApart) {
    EXPECT_FALSE(differsAfterLearning("0.5\n10\n", "0.5\n20\n", "0.5\n30\n"));
    EXPECT_TRUE(differsAfterLearning("0.5\n10\n", "0.5\n20\n", "0.6\n10\n"));
}

TEST(PrintedText, AMaskIsLearntFromLinesInAnyOrder) {
    const char* baseline = "rank 0 loss 5 at 10\nrank 1 loss 6 at 11\n";
    const char* repeat = "rank 1 loss 6 at 20\nrank 0 loss 5 at 21\n";
    EXPECT_FALSE(differsAfterLearning(baseline, repeat, "rank 1 loss 6 at 30\nrank 0 loss 5 at 31\n", true));
    EXPECT_TRUE(differsAfterLearning(baseline, repeat, "rank 1 loss 5 at 30\nrank 0 loss 6 at 31\n", true));
}

TEST(PrintedText, LinesThatComeAVaryingNumberOfTimesAreDropped) {
    const char* baseline = "waited 1\nloss 2\n";
    const char* repeat = "waited 1\nwaited 2\nloss 2\n";
    EXPECT_FALSE(differsAfterLearning(baseline, repeat, "loss 2\n"));
    EXPECT_TRUE(differsAfterLearning(baseline, repeat, "waited 1\nloss 3\n"));
}

TEST(PrintedText, AProgressBarIsSeenAsItIsLeftUnlessRedrawsCount) {
    EXPECT_FALSE(differenceOf("\r10%\r100%\r\n", "\r35%\r100%\r\n").change);
    EXPECT_TRUE(differenceOf("\r10%\r100%\r\n", "\r35%\r100%\r\n", {.comparesRedraws = true}).change);
}

TEST(PrintedText, AnotherOrderOrAnEarlyEndIsForgivenOnlyOnRequest) {
    EXPECT_TRUE(differenceOf("a\nb\n", "b\na\n").change);
    EXPECT_TRUE(differenceOf("a\nb\n", "b\na\n", {.anyOrder = true}).isReordered);
    EXPECT_TRUE(differenceOf("a\nb\n", "a\n").change);
    EXPECT_FALSE(differenceOf("a\nb\n", "a\n", {.cutShort = true}).change);
}

} // namespace
} // namespace sleuth
