#include "core/engine/difference/text_mask.h"

#include <gtest/gtest.h>

namespace sleuth {
namespace {

bool differs(std::string_view baseline, std::string_view repeat, std::string_view other) {
    return TextMask(baseline, {repeat}, {}).compare(baseline, other, {}).has_value();
}

TEST(TextMasks, HideOnlyTheWordsThatVary) {
    EXPECT_FALSE(differs("loss=1.5,time=0.1s", "loss=1.5,time=0.2s", "loss=1.5,time=12.25s"));
    EXPECT_TRUE(differs("loss=1.5,time=0.1s", "loss=1.5,time=0.2s", "loss=nan,time=0.1s"));
}

TEST(TextMasks, KeepATimeOfDayMaskedWhenTheMinuteTurns) {
    EXPECT_FALSE(differs("12:59:58 ok", "12:59:59 ok", "13:00:00 ok"));
}

TEST(TextMasks, DropLinesThatComeAVaryingNumberOfTimes) {
    const char* baseline = "waited 1 s\nloss 2\n";
    const char* repeat = "waited 1 s\nwaited 2 s\nloss 2\n";
    EXPECT_FALSE(differs(baseline, repeat, "loss 2\n"));
    EXPECT_TRUE(differs(baseline, repeat, "waited 1 s\nloss 3\n"));
}

TEST(TextMasks, CoverATimingThatWasEqualByLuckInOneOfManyLikeLines) {
    const auto log = [](const char* firstLine, const char* otherLines) {
        std::string text = firstLine;
        for (int line = 0; line < 9; ++line)
            text += otherLines;
        return text;
    };
    const std::string baseline = log("loss 5 in 1 s\n", "loss 5 in 1 s\n");
    const std::string repeat = log("loss 5 in 1 s\n", "loss 5 in 2 s\n");
    EXPECT_FALSE(differs(baseline, repeat, log("loss 5 in 3 s\n", "loss 5 in 1 s\n")));
    EXPECT_TRUE(differs(baseline, repeat, log("loss 6 in 1 s\n", "loss 5 in 1 s\n")));
}

TEST(TextMasks, SeeAProgressBarAsItIsLeft) {
    EXPECT_FALSE(differs("\r10%\r100%\r\n", "\r10%\r100%\r\n", "\r35%\r70%\r100%\r\n"));
}

TEST(TextMasks, AllowAnyOrderOnlyIfTheBaselineHasNone) {
    EXPECT_FALSE(differs("a\nb\nc\n", "b\na\nc\n", "c\nb\na\n"));
    EXPECT_TRUE(differs("a\nb\nc\n", "a\nb\nc\n", "c\nb\na\n"));
}

TEST(TextMasks, ForgiveAnEarlyEndOnlyOnRequest) {
    EXPECT_TRUE(TextMask().compare("a\nb\n", "a\n", {}));
    EXPECT_FALSE(TextMask().compare("a\nb\n", "a\n", {.cutShort = true}));
}

} // namespace
} // namespace sleuth
