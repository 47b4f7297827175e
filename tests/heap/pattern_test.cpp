#include "core/guest/heap/pattern.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

namespace sleuth::heap {
namespace {

template <typename Element>
auto elementsOf(Fill fill, std::size_t blockBytes = 16, std::uint64_t noise = 0) {
    return std::bit_cast<std::array<Element, sizeof(Pattern) / sizeof(Element)>>(patternOf(fill, blockBytes, noise));
}

TEST(Patterns, FloatsAreNearOneInEveryTypeWhateverTheNoise) {
    const auto isNearOne = [](double value) { return value >= 0.5 && value < 2; };
    for (const std::uint64_t noise : {std::uint64_t{0}, UINT64_MAX}) {
        for (const double value : elementsOf<double>(Fill::NearOne, 16, noise))
            EXPECT_TRUE(isNearOne(value)) << value;
        for (const float value : elementsOf<float>(Fill::NearOne, 16, noise))
            EXPECT_TRUE(isNearOne(value)) << value;
        for (const std::uint16_t bits : elementsOf<std::uint16_t>(Fill::NearOne, 16, noise)) {
            EXPECT_TRUE(isNearOne(std::bit_cast<float>(std::uint32_t{bits} << 16))) << "as bfloat16: " << bits;
            EXPECT_TRUE(isNearOne(std::ldexp(1 + (bits & 0x3FF) / 1024.0, (bits >> 10) - 15))) << "as half: " << bits;
        }
    }
}

TEST(Patterns, NeighbouringFloatsLieOnBothSidesOfOne) {
    EXPECT_LT(elementsOf<double>(Fill::NearOne)[0], 1);
    EXPECT_GT(elementsOf<double>(Fill::NearOne)[1], 1);
    EXPECT_LT(elementsOf<float>(Fill::NearOne)[2], 1);
    EXPECT_GT(elementsOf<float>(Fill::NearOne)[3], 1);
}

TEST(Patterns, OnesAreAsWideAsTheBlockAllows) {
    EXPECT_EQ(elementsOf<std::int64_t>(Fill::Ones, 24), (std::array<std::int64_t, 2>{1, 1}));
    EXPECT_EQ(elementsOf<std::int32_t>(Fill::Ones, 12), (std::array{1, 1, 1, 1}));
    EXPECT_EQ(elementsOf<std::int16_t>(Fill::Ones, 6)[1], 1);
    EXPECT_EQ(elementsOf<std::int8_t>(Fill::Ones, 3)[1], 1);
}

} // namespace
} // namespace sleuth::heap
