#include "core/present/terminal/element_map.h"
#include "core/present/words/summary.h"
#include "core/tensor/compare.h"
#include "core/tensor/differing.h"
#include "core/tensor/sparse.h"
#include "tests/units/tensors.h"

#include <gtest/gtest.h>

#include <bitset>
#include <cmath>
#include <random>

namespace sleuth {
namespace {

using Indices = std::vector<std::int64_t>;
using Positions = std::vector<std::uint64_t>;

std::string textOf(const char* dtype, std::size_t bytes, std::uint64_t bits) {
    return DType(dtype, bytes).format(std::as_bytes(std::span(&bits, 1)).first(bytes));
}

using Members = std::bitset<400>;

ElementSet setOf(const Members& members) {
    ElementSet set;
    for (std::size_t index = 0; index < members.size(); ++index)
        if (members[index])
            set.append(index);
    return set;
}

/// Ranges that may overlap, from single elements to several words.
ElementSet addRandomRanges(std::mt19937_64& random, Members& members) {
    ElementSet set;
    const std::uint64_t longest = 2 + random() % (random() % 2 == 0 ? 4 : 200);
    for (std::uint64_t begin = random() % longest; begin < members.size(); begin += random() % longest) {
        const std::uint64_t end = std::min<std::uint64_t>(members.size(), begin + random() % longest);
        set.append({begin, end});
        for (std::uint64_t index = begin; index < end; ++index)
            members.set(index);
    }
    return set;
}

TensorValue compressed(const char* layout, Shape shape, const Indices& starts, const Indices& plain, Shape valueShape) {
    const std::vector<float> values(elementCount(valueShape));
    return {std::move(shape),
            layout,
            arrayOf("float32", std::move(valueShape), values),
            {{"compressed_indices", arrayOf("int64", {starts.size()}, starts)},
             {"plain_indices", arrayOf("int64", {plain.size()}, plain)}}};
}

TEST(Census, CountsStoredValuesEvenWhereTheIndicesAreGarbage) {
    TensorValue value = compressed("sparse_csr", {1, 3}, {0, 3}, {0, 99, -1}, {3});
    value.values = floats({NAN, INFINITY, NAN}).values;
    EXPECT_EQ(takeCensus(value), (Census{2, 1}));
}

TEST(DTypes, NarrowFloatsAndIntegersReadAsTheirFormatsDefine) {
    EXPECT_EQ(textOf("float16", 2, 0x7BFF), "65504");
    EXPECT_EQ(textOf("float16", 2, 0x0001), "5.9605e-08");
    EXPECT_EQ(textOf("float16", 2, 0xFC00), "-inf");
    EXPECT_EQ(textOf("bfloat16", 2, 0xC040), "-3");
    EXPECT_EQ(textOf("float8_e4m3fn", 1, 0x7E), "448");
    EXPECT_EQ(textOf("float8_e4m3fn", 1, 0x7F), "nan");
    EXPECT_EQ(textOf("float8_e4m3fnuz", 1, 0x7F), "240");
    EXPECT_EQ(textOf("float8_e5m2fnuz", 1, 0x80), "nan");
    EXPECT_EQ(textOf("complex32", 4, 0xC0003C00), "1-2j");
    EXPECT_EQ(textOf("int16", 2, 0xFFFE), "-2");
    EXPECT_EQ(textOf("int64", 8, 9007199254740993), "9007199254740993");
    EXPECT_EQ(textOf("datetime64", 2, 0x0201), "bytes 0102");
}

TEST(ElementSets, AgreeWithBitsets) {
    std::mt19937_64 random(1);
    for (int turn = 0; turn < 500; ++turn) {
        Members left;
        Members right;
        const ElementSet set = addRandomRanges(random, left);
        const ElementSet other = addRandomRanges(random, right);
        ASSERT_EQ(set, setOf(left));
        ASSERT_EQ(set | other, setOf(left | right));
        ASSERT_EQ(set & other, setOf(left & right));
        ASSERT_EQ(set - other, setOf(left & ~right));
        ASSERT_EQ(set.count(), left.count());

        const std::size_t from = random() % left.size();
        ASSERT_EQ(set.contains(from), left[from]);
        Members listed;
        for (const auto range : set.ranges(from)) {
            ASSERT_FALSE(set.contains(range.end));
            for (std::uint64_t index = range.begin; index < range.end; ++index)
                listed.set(index);
        }
        ASSERT_EQ(listed, left >> from << from);
        std::optional<std::uint64_t> before;
        for (std::size_t index = 0; index < from; ++index)
            if (left[index])
                before = index;
        ASSERT_EQ(set.previous(from), before);
    }
}

TEST(ElementSets, HoldRangesOfAnyLength) {
    constexpr std::uint64_t huge = std::uint64_t{1} << 62;
    const ElementSet rest = ElementSet{{3, huge}} - ElementSet{{5, huge - 1}};
    EXPECT_EQ(rest, (ElementSet{{3, 5}, {huge - 1, huge}}));
    EXPECT_EQ(rest.next(5), huge - 1);
    EXPECT_EQ(rest.previous(huge - 1), 4);
}

TEST(Comparing, FindsEveryChangedByteAtAnyWidthAndAcrossThreads) {
    std::mt19937_64 random(2);
    for (const std::size_t width : {1, 2, 3, 4, 8, 16}) {
        const std::size_t count = (std::size_t{9} << 20) / width + 7;
        const std::vector<std::byte> left(count * width);
        std::vector<std::byte> right = left;
        ElementSet changed;
        for (std::size_t index = 0; index < count; index += 1 + random() % (random() % 8 == 0 ? 50'000 : 5)) {
            right[index * width + random() % width] = static_cast<std::byte>(1U << random() % 8);
            changed.append(index);
        }
        right.back() = std::byte{1};
        changed.append(count - 1);
        EXPECT_EQ(differingElements(left, right, width), changed) << width;
    }
}

TEST(Comparing, WithinAToleranceGoesByValue) {
    const TensorValue reference = floats({NAN, 0.0F, 100, 100, INFINITY, INFINITY, 1});
    const TensorValue other = floats({-NAN, -0.0F, 100.5, 102, INFINITY, 1e38F, NAN});
    EXPECT_EQ(compareWithin(reference, other, {.relative = 0.01}).elements, (ElementSet{{3, 4}, {5, 7}}));

    const auto longs = [](std::int64_t value) {
        return TensorValue{{1}, "strided", arrayOf("int64", {1}, Indices{value})};
    };
    EXPECT_TRUE(compareWithin(longs(1LL << 60), longs((1LL << 60) + 1), {}).any());
    EXPECT_FALSE(compareWithin(longs(3), floats({3}), {}).any());
    EXPECT_TRUE(compareWithin(longs(3), floats({3, 3}), {}).reshaped);

    const TensorValue storedZero = compressed("sparse_csr", {1, 3}, {0, 1}, {2}, {1});
    TensorValue dense = floats({0, 5, 0});
    dense.shape = {1, 3};
    EXPECT_EQ(compareWithin(storedZero, dense, {}).elements, (ElementSet{{1, 2}}));
}

TEST(Comparing, IsByBitsNotByValue) {
    EXPECT_EQ(compareBits(floats({NAN, 0.0F, 1}), floats({NAN, -0.0F, 1})).elements, (ElementSet{{1, 2}}));
    EXPECT_TRUE(compareBits(floats({1}), floats({1, 1})).reshaped);
}

TEST(Comparing, FindsElementsAtTheEdgesOfItsStretches) {
    std::vector<float> changed(3000);
    changed[1023] = changed[1024] = changed[2999] = 1;
    EXPECT_EQ(compareBits(floats(std::vector<float>(3000)), floats(changed)).elements,
              (ElementSet{{1023, 1025}, {2999, 3000}}));
}

TEST(Comparing, ANanIsNeverWithinRounding) {
    EXPECT_EQ(largestDistance(floats({NAN, 1}), floats({NAN, 3})), 2);
    EXPECT_EQ(largestDistance(floats({1}), floats({NAN})), INFINITY);
}

TEST(Sparse, StoredValuesAreLocatedInEachLayout) {
    const auto locate = [](const TensorValue& tensor) { return locateStoredValues(tensor).positions; };
    EXPECT_EQ(locate(compressed("sparse_csr", {2, 3}, {0, 1, 2}, {2, 0}, {2})), (Positions{2, 3}));
    EXPECT_EQ(locate(compressed("sparse_csc", {3, 2}, {0, 1, 2}, {2, 0}, {2})), (Positions{4, 1}));
    EXPECT_EQ(locate(compressed("sparse_bsr", {2, 4}, {0, 1}, {1}, {1, 2, 2})), (Positions{2, 3, 6, 7}));
    EXPECT_EQ(locate(compressed("sparse_csr", {1, 2, 2}, {0, 1}, {1}, {1, 2})), (Positions{2, 3}));
}

TEST(Sparse, AChangedPatternMarksBothPlaces) {
    EXPECT_EQ(compareBits(compressed("sparse_csr", {1, 4}, {0, 1}, {0}, {1}),
                          compressed("sparse_csr", {1, 4}, {0, 1}, {3}, {1}))
                  .elements,
              (ElementSet{{0, 1}, {3, 4}}));
}

TEST(Sparse, GarbageIndicesAreNamedAndNeverFollowed) {
    std::mt19937 random(2);
    int malformed = 0;
    for (int turn = 0; turn < 2000; ++turn) {
        const auto index = [&] { return static_cast<std::int64_t>(random() % 5) - 1; };
        const auto located =
            locateStoredValues(compressed("sparse_csr", {2, 3}, {0, index(), index()}, {index(), index()}, {2}));
        malformed += !located.malformed.empty();
        ASSERT_EQ(located.positions.size(), located.malformed.empty() ? 2U : 0U);
        for (const std::uint64_t position : located.positions)
            ASSERT_LT(position, 6U);
    }
    EXPECT_GT(malformed, 0);
    EXPECT_LT(malformed, 2000);
}

TEST(ElementMaps, KeepALoneElementAndTheWorstCause) {
    const std::vector<Finding> findings{{Cause::Uninitialized, {{999'999, 1'000'000}}},
                                        {Cause::Rng, {{500'500, 1'000'000}}}};
    const std::vector<std::optional<Cause>> expected{std::nullopt, std::nullopt, Cause::Rng, Cause::Uninitialized};
    EXPECT_EQ(mapElements({1000, 1000}, findings, 2, 2).cells, expected);
}

} // namespace
} // namespace sleuth
