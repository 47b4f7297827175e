#include "core/formats/printed/exact.h"
#include "core/formats/printed/read.h"
#include "tests/prints/random_tensor.h"
#include "tests/units/tensors.h"

#include <gtest/gtest.h>

#include <numeric>

namespace sleuth {
namespace {

void expectRoundTrip(const TensorValue& value, std::size_t lineWidth = 80) {
    const std::string text = exactPrint(value, lineWidth);
    EXPECT_TRUE(readOnePrint(text).value == value) << text.substr(0, 2000);
}

TEST(ExactForm, ReadsBackRandomBitsOfEveryDType) {
    std::mt19937_64 random(5);
    for (const char* name : {"bool", "int8", "int16", "int32", "int64", "uint8", "uint64", "quint8", "float8_e4m3fn",
                             "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz", "float16", "bfloat16", "float32",
                             "float64", "complex32", "complex64", "complex128"})
        for (int turn = 0; turn < 30; ++turn)
            expectRoundTrip(randomBits(random, printed::dtypeNamed(name).value_or(DType()), randomShape(random, 30)),
                            1 + random() % 120);
}

TEST(ExactForm, ReadsBackEveryValueOfTheSmallFloats) {
    std::vector<std::uint16_t> words(1 << 16);
    std::iota(words.begin(), words.end(), 0);
    for (const char* name : {"float16", "bfloat16"})
        expectRoundTrip({.shape = {words.size()}, .values = arrayOf(name, {words.size()}, words)});
    const std::vector<std::uint8_t> bytes(words.begin(), words.begin() + 256);
    for (const char* name : {"float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz"})
        expectRoundTrip({.shape = {bytes.size()}, .values = arrayOf(name, {bytes.size()}, bytes)});
}

TEST(ExactForm, ReadsBackOpaqueElementsAndSparseParts) {
    std::mt19937_64 random(6);
    expectRoundTrip(randomBits(random, DType("datetime64[ns]", 8), {2, 3}));
    expectRoundTrip({{4, 4},
                     "sparse_coo",
                     arrayOf<double>("float64", {2}, {0.1, -0.0}),
                     {{"indices", arrayOf<std::int32_t>("int32", {2, 2}, {0, 9, -1, 3})}}});
}

TEST(ExactForm, ShowsBitsOnlyWhereTheValueDoesNotTellThem) {
    EXPECT_EQ(exactPrint({.shape = {2}, .values = arrayOf<std::uint32_t>("float32", {2}, {0x7FC00000, 0xFFFFFFFF})}),
              "exact([            nan, nan(0xffffffff)], dtype=float32, shape=(2,))");
}

} // namespace
} // namespace sleuth
