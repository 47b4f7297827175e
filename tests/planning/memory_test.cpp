// Ordinary values, and who is blamed for an access out of bounds.

#include "core/model/catalogue.h"
#include "tests/planning/simulation.h"

#include <gmock/gmock.h>

#include <bit>

namespace sleuth {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::int32_t indexFrom(float garbage) {
    return std::bit_cast<std::int32_t>(garbage);
}

TEST(OrdinaryValues, PassTestsOfRangeThatExtremeOnesFail) {
    const Case floats = simulate(slow, [](Machine& m) {
        const float value = m.unwritten(3);
        m.print("kept", {value > 0.5F && value < 10 ? 1.0F : 0});
    });
    EXPECT_THAT(findingsOf(floats), ElementsAre("kept uninitialized [0] line 3"));
    const Case labels = simulate(slow, [](Machine& m) {
        const std::int32_t label = indexFrom(m.unwritten(3));
        m.print("kept", {label > 0 && label < 10 ? 1.0F : 0});
    });
    EXPECT_THAT(findingsOf(labels), ElementsAre("kept uninitialized [0] line 3"));
}

TEST(Moats, AFarReadThatChangesNothingIsANoteWithItsLine) {
    const Case found = simulate(slow, [](Machine& m) {
        m.touchMoat(5, false);
        m.print("out", {1});
    });
    EXPECT_EQ(found.verdict, Verdict::Stable);
    EXPECT_THAT(findingsOf(found), IsEmpty());
    ASSERT_EQ(found.notes.size(), 1U);
    EXPECT_EQ(found.notes[0], say("far-read", "80000 bytes past the end of a block of 4 bytes", " at repro.py:5"));
}

TEST(Moats, AFarWriteIsAFinding) {
    const Case found = simulate(slow, [](Machine& m) {
        m.touchMoat(5, true);
        m.print("out", {1});
    });
    EXPECT_THAT(findingsOf(found), ElementsAre("heap out-of-bounds line 5"));
}

TEST(GarbageIndex, IsBlamedForWhatItReadsOutOfBounds) {
    // The table holds 0 and 1, so the baseline's element equals an unpoisoned red zone.
    const Case found = simulate(slow, [](Machine& m) {
        const std::int32_t index = indexFrom(m.unwritten(3));
        m.print("out", {index == 0 || index == 1 ? static_cast<float>(index) : m.outside(2)});
    });
    EXPECT_THAT(findingsOf(found), ElementsAre("out uninitialized [0] line 3"));
}

TEST(GarbageIndex, IsBlamedForWhatItWritesOutOfBounds) {
    for (const bool isFar : {false, true}) {
        const auto script = [isFar](bool showsInResult) {
            return [=](Machine& m) {
                const bool strays = indexFrom(m.unwritten(3)) != 0;
                if (strays)
                    isFar ? m.touchMoat(2, true) : m.writeOutside(2);
                m.print("out", {strays && showsInResult ? 0.0F : 1});
            };
        };
        EXPECT_THAT(findingsOf(simulate(slow, script(true))), ElementsAre("out uninitialized [0] line 3"));
        EXPECT_THAT(findingsOf(simulate(slow, script(false))), ElementsAre("heap uninitialized"));
    }
}

} // namespace
} // namespace sleuth
