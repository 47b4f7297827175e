#include "core/formats/printed/read.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// "label@line dtype shape: values" for each print.
std::vector<std::string> read(std::string_view text) {
    std::vector<std::string> found;
    for (const PrintedTensor& print : readPrints(text)) {
        std::string& line = found.emplace_back(print.label + "@" + std::to_string(print.line) + " " +
                                               print.value.dtype().name() + " " + shapeText(print.value.shape) + ":");
        const ElementReader stored({.values = print.value.values});
        for (std::uint64_t index = 0; index < print.values.numbers.size(); ++index)
            line += " " + stored.textAt(index);
    }
    return found;
}

std::string complaint(std::string_view text) {
    try {
        return "read " + std::to_string(readPrints(text).size());
    } catch (const UnreadablePrint& unreadable) {
        return unreadable.what();
    }
}

TEST(PrintReader, ReadsTorchWithItsKeywords) {
    EXPECT_THAT(read("out: tensor([[ 0.2500, nan],\n[-inf, 1e-03]], device='cuda:0',\n"
                     "dtype=torch.float16, grad_fn=<AddBackward0>)\n"
                     "tensor(7) tensor([], size=(0, 3)) mask=tensor([ True, False])\n"
                     "w Parameter containing:\ntensor([1.+2.j, nan-infj, 3.+-0.j], requires_grad=True)"),
                ElementsAre("out@1 float16 2x2: 0.25 nan -inf 0.0010004", "@4 int64 scalar: 7",
                            "@4 float32 0x3:", "mask@4 bool 2: True False", "w@6 complex64 3: 1+2j nan-infj 3-0j"));
}

TEST(PrintReader, WidensADTypeThatIsNotStatedIfTheDigitsNeedIt) {
    EXPECT_THAT(read("tensor([1.0000e+100]) tensor([0.100000000000])"),
                ElementsAre("@1 float64 1: 1e+100", "@1 float64 1: 0.1"));
}

TEST(PrintReader, ReadsNumPyAndMxNet) {
    EXPECT_THAT(read("a [[1 2]\n [3 4]]\n[1.    +2.j   0.5 -1.5j]\narray([3, 4], dtype=int16)\n\n"
                     "[7.5]\n<NDArray 1 @gpu(0)>\nb:\n[5]\n[[1]\n[2]]"),
                ElementsAre("a@1 int64 2x2: 1 2 3 4", "@3 complex128 2: 1+2j 0.5-1.5j", "@4 int16 2: 3 4",
                            "@6 float64 1: 7.5", "b@9 int64 1: 5", "@10 int64 2x1: 1 2"));
}

TEST(PrintReader, ReadsLibtorchWithScalesSlicesAndColumns) {
    EXPECT_THAT(read("epoch 3\nx: 0.01 *\n 1.5000\n-2.0000\n[ CPUDoubleType{2} ]\n"
                     "m = 1 2\n3 4\n[ CUDAIntType{2,2} ]\n"
                     "(1,.,.) = \n Columns 1 to 2 1000 *\n 1.0000 2.0000\n\nColumns 3 to 31000 *\n 3.0000\n\n"
                     "(2,.,.) = \nColumns 1 to 2-4  5\n\nColumns 3 to 3\n 6\n[ CPUFloatType{2,1,3} ]\n"
                     "[ CPUHalfType{0,4} ]\n9.22337e+18\n[ Variable[CPULongType]{} ]"),
                ElementsAre("x@2 float64 2: 0.015 -0.02", "m@6 int32 2x2: 1 2 3 4",
                            "@9 float32 2x1x3: 1000 2000 3000 -4 5 6",
                            "@22 float16 0x4:", "@23 int64 scalar: 9223370000000000000"));
}

TEST(PrintReader, PlacesLibtorchSlicesByTheirHeadings) {
    EXPECT_THAT(read("(1,1,.,.) =\n1\n(2,1,.,.) =\n3\n(1,2,.,.) =\n2\n(2,2,.,.) =\n4\n[ CPUIntType{2,2,1,1} ]\n"
                     "Columns 1 to 2 5 6\n\nColumns 3 to 3 7\n[ CPUIntType{1,3} ]"),
                ElementsAre("@1 int32 2x2x1x1: 1 2 3 4", "@10 int32 1x3: 5 6 7"));
}

TEST(PrintReader, KnowsAComplexPrintThatShowsRealPartsAlone) {
    const std::vector<PrintedTensor> prints =
        readPrints("tensor([6.+1.j])\ntensor([6])\n[ CPUComplexFloatType{1} ]\n 6\n[ CPUComplexDoubleType{1} ]");
    ASSERT_EQ(prints.size(), 3);
    EXPECT_FALSE(prints[0].imaginaryDropped);
    EXPECT_TRUE(prints[1].imaginaryDropped && prints[2].imaginaryDropped);
    EXPECT_EQ(prints[1].value.dtype().name(), "complex64");
}

TEST(PrintReader, SaysWhatWasElided) {
    const PrintedTensor print = readOnePrint("tensor([[0, ..., 9],\n...,\n[40, ..., 49]])");
    EXPECT_TRUE(print.elided());
    EXPECT_FALSE(print.wholeShape);
    EXPECT_FALSE(print.values.fits({2, 10}));
    ASSERT_TRUE(print.values.fits({5, 10}));
    for (std::size_t number = 0; number < 4; ++number)
        EXPECT_EQ(print.values.indexIn({5, 10}, number), print.values.numbers[number].real.value);
    EXPECT_EQ(readOnePrint("array([1, ..., 2], shape=(5000,))").wholeShape, Shape{5000});
}

TEST(PrintReader, ReadsSparsePrintsWithAndWithoutALayout) {
    const PrintedTensor csr = readOnePrint("tensor(crow_indices=tensor([0, 1, 1]),\ncol_indices=tensor([2]),\n"
                                           "values=tensor([0.5000]), size=(2, 3),\nnnz=1, dtype=torch.float64)");
    EXPECT_EQ(csr.value.layout, "sparse_csr");
    EXPECT_EQ(csr.value.dtype().name(), "float64");
    EXPECT_EQ(ElementReader(csr.value).textAt(2), "0.5");
    const PrintedTensor coo = readOnePrint("[ SparseCPUFloatType{}\nindices:\n 1\n 0\n[ CPULongType{2,1} ]\n"
                                           "values:\n 8\n[ CPUFloatType{1} ]\nsize:\n[2, 3]\n]");
    EXPECT_EQ(ElementReader(coo.value).textAt(3), "8");
}

TEST(PrintReader, PassesOverPromptsCodeAndLogs) {
    EXPECT_THAT(
        read(">>> tensor([9, 9])\nIn [3]: array([9])\nx = torch.tensor([9])\n[2021-03-04 10:00:01] [1/10] see [1]\n"
             "[ 12.345] boot, torch.Size([3]) y[0] [1, 2] [[1], [2]] [0 7 main.py] the tensor(s)\n"
             "2021-03-04 10:00:01,5 INFO step 3 loss: tensor(0.5000)\nOut[3]: tensor(1)\n"
             "{'fc.bias': tensor([2])}\nE   tensor([[1],\nE           [2]])\n> [[1 2]\n>  [3 4]]"),
        ElementsAre("step 3 loss@6 float32 scalar: 0.5", "@7 int64 scalar: 1", "fc.bias@8 int64 1: 2",
                    "@9 int64 2x1: 1 2", "@11 int64 2x2: 1 2 3 4"));
}

TEST(PrintReader, ReadsALogThatStampsEveryLine) {
    EXPECT_THAT(read("2024-05-06T07:08:09.10Z x: tensor([[1],\n2024-05-06T07:08:09.25Z   [2]])\n"
                     "[07:08:09]  3\n[07:08:10]  4\n[07:08:11] [ CPUIntType{2} ]"),
                ElementsAre("x@1 int64 2x1: 1 2", "@3 int32 2: 3 4"));
}

TEST(PrintReader, ReadsTextAsEditorsAndTerminalsLeaveIt) {
    const auto clean = read("a:\ntensor([-1.,\n 2.])\n");
    EXPECT_EQ(read("\xEF\xBB\xBF"
                   "a:\r\n\x1B[1;32mtensor\x1B[0m([\u22121.,\r\n\u00A0\t2.])  \r\n"),
              clean);
    std::string wide = "\xFF\xFE";
    for (const char letter : std::string_view("a:\rtensor([-1.,\r 2.])"))
        wide += {letter, '\0'};
    EXPECT_EQ(read(wide), clean);
}

TEST(PrintReader, NamesTheLineOfWhatItCannotRead) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"x\ntensor([1., 2.,\n", "line 2: the print is cut off"},
        {"tensor([[1, 2],\n[3]])", "line 2: this row has 1 entries"},
        {"tensor([1.,\nepoch 4\n2.])", "line 2: `epoch` stands where a number"},
        {"\n[1. 2. oops]", "line 2: `oops]` stands"},
        {"tensor(0.5oops)", "`0.5oops)` stands"},
        {"tensor([1, [2]])", "side by side"},
        {"tensor([300], dtype=torch.uint8)", "`300` is no uint8 value"},
        {"tensor([1.5], dtype=torch.int32)", "`1.5` is no int32 value"},
        {"array([1], dtype=object)", "the dtype `object`"},
        {"tensor([1, 2], size=(3,))", "does not match its size"},
        {"[1. 2.]\n<NDArray 3 @cpu(0)>", "does not match its size"},
        {"[1 2 3 --]", "a masked element"},
        {" 1 2 3\n 4 5\n[ CPUFloatType{2,2} ]", "line 1: this row has 3 numbers"},
        {" 1\n[ CPUFloatType{2} ]", "line 2: the lines above"},
        {"\n(1,.,.) = \n 1 2\n", "line 2: this slice lacks the last line"},
        {"[ CPUFloatType{99999999999,99999999999} ]", "more than 2^63"},
        {"tensor(" + std::string(100, '['), "more than 64 axes"},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_THAT(complaint(text), HasSubstr(expected)) << text;
}

} // namespace
} // namespace sleuth
