#include "core/formats/printed/read.h"
#include "core/prints/changes.h"
#include "core/prints/loss.h"
#include "core/prints/sparse_check.h"
#include "tests/units/tensors.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename Element>
std::string glyphs(std::string_view print, const char* dtype, const std::vector<Element>& truth) {
    std::string found;
    for (const LossMark& mark :
         lossesOf(print, {.shape = {truth.size()}, .values = arrayOf(dtype, {truth.size()}, truth)}).marks)
        found += glyphOf(mark.loss);
    return found;
}

TEST(Loss, TellsEachKindApart) {
    EXPECT_EQ(glyphs<float>("tensor([0.1000, 0.3333, 0.0000, 1.2346e+05, 4.0069e+24, nan, 2.0000, -0.])", "float32",
                            {0.1F, 1 / 3.0F, 1e-6F, 123456, 4.0069412e+24F, -NAN, 3, -0.0F}),
              "=~0#~=!=");
    EXPECT_EQ(glyphs<std::int64_t>("1.0000e+10\n2.0000e+10\n9.2234e+18\n[ CPULongType{3} ]", "int64",
                                   {10000000001, 20000000000, INT64_MAX}),
              "#=#");
    EXPECT_EQ(glyphs<std::complex<float>>("1\n2\n[ CPUComplexFloatType{2} ]", "complex64", {{1, 5}, {2, 0}}), "j=");
    EXPECT_EQ(glyphs<std::complex<float>>("[1.+0.j]", "complex64", {{1, 1e-9F}}), "0");
    EXPECT_EQ(glyphs<std::uint8_t>("[ True  True False]", "bool", {1, 0x5A, 0}), "=~=");
}

TEST(Loss, KnowsWhichElementsAreHidden) {
    const PrintLosses losses = lossesOf("tensor([0., ..., 4.])", floats({0, 1, 2, 3, 4}));
    EXPECT_EQ(losses.groups.at(Loss::Hidden).elements, (ElementSet{{1, 4}}));
    EXPECT_EQ(losses.groups.at(Loss::Exact).elements, (ElementSet{{0, 1}, {4, 5}}));
}

TEST(Loss, JudgesNothingOfAPrintThatDoesNotFit) {
    EXPECT_THAT(lossesOf("tensor([1., 2.])", floats({1, 2, 3})).unreadable, HasSubstr("shows 2 numbers for 3"));
    EXPECT_THAT(lossesOf("Traceback", floats({1})).unreadable, HasSubstr("no form"));
}

std::string broken(const std::string& compressed, const std::string& plain, const std::string& rest = "size=(2, 3)") {
    return brokenInvariant(readOnePrint("tensor(crow_indices=tensor(" + compressed + "), col_indices=tensor(" + plain +
                                        "), values=tensor([1., 2.]), " + rest + ")"));
}

TEST(SparseCheck, NamesTheBrokenInvariant) {
    EXPECT_EQ(broken("[0, 2, 2]", "[0, 2]"), "");
    EXPECT_EQ(broken("[1, 2, 2]", "[0, 2]"), "crow_indices begins with 1, not with 0");
    EXPECT_EQ(broken("[0, 0, 0]", "[0, 2]"), "crow_indices ends in 0, not in nnz, which is 2");
    EXPECT_EQ(broken("[0, 3, 2]", "[0, 2]"), "crow_indices decreases from 3 to 2 at row 1");
    EXPECT_THAT(broken("[0, 2]", "[0, 2]"), HasSubstr("needs 3 entries"));
    EXPECT_EQ(broken("[0, 1, 2]", "[0, 3]"), "col_indices[1] is 3, which is outside an axis of 3");
    EXPECT_EQ(broken("[0, 2, 2]", "[1, 1]"), "col_indices must rise within each row, but 1 follows 1 in row 0");
    EXPECT_THAT(broken("[0, 1, 1]", "[1]"), HasSubstr("values has the shape 2"));
    EXPECT_THAT(broken("[0, 1, 2], dtype=torch.int32", "[0, 1]"), HasSubstr("both must be int32 or both int64"));
    EXPECT_EQ(broken("[0, 1, 2]", "[0, 1]", "size=(2, 3), nnz=5"), "nnz is 5, but it has 2 entries");
    EXPECT_THAT(broken("[0, 2, 2]", "[1, 0]", "size=(3, 2), layout=torch.sparse_csc"),
                HasSubstr("row_indices must rise"));
}

TEST(SparseCheck, JudgesAnElidedPrintByWhatItShows) {
    EXPECT_EQ(broken("[0, 1, ..., 2, 2]", "[2, 0]", "size=(5000, 3)"), "");
    EXPECT_EQ(broken("[0, 0, ..., 0, 0]", "[2, 0]", "size=(5000, 3)"),
              "crow_indices ends in 0, not in nnz, which is 2");
    EXPECT_THAT(broken("[0, ..., 2]", "[7, 0]", "size=(5000, 3)"), HasSubstr("col_indices holds 7"));
}

TEST(SparseCheck, DrawsAHugePatternWithoutDensifying) {
    const TensorValue huge{{1'000'000'000, 1'000'000'000},
                           "sparse_coo",
                           arrayOf<float>("float32", {2}, {1, 2}),
                           {{"indices", arrayOf<std::int64_t>("int64", {2, 2}, {0, 999'999'999, 999'999'999, 7})}}};
    EXPECT_THAT(patternOf(huge, 2, 2).value_or(SparsePattern()).counts, ElementsAre(0, 1, 1, 0));
}

std::vector<std::string> changes(const std::string& old, const std::string& today, bool ignoresWhiteSpace = false) {
    return changesBetween(readOnePrint(old), old, today, ignoresWhiteSpace).kinds;
}

TEST(Changes, NamesWhatChanged) {
    EXPECT_THAT(changes("array([1, 2])", "array([1, 2], dtype=int8)"), ElementsAre("`dtype=` is new"));
    EXPECT_THAT(changes("[1. 2.]", "[1.0 2.0]"), ElementsAre("numbers are written differently"));
    EXPECT_THAT(changes("[1 2]", "[ 1\n 2]"), ElementsAre("only white space differs"));
    EXPECT_THAT(changes("[1 2]", "[ 1\n 2]", true), ElementsAre());
    EXPECT_THAT(changes("[1 2]", "[12]", true), ElementsAre("numbers are written differently"));
    EXPECT_THAT(changes("tensor([1.], device='cuda:0',\n grad_fn=<AddBackward0>)", "tensor([1.])"), ElementsAre());
}

} // namespace
} // namespace sleuth
