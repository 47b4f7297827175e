// Seeded properties of the reader against the real printers of the system's interpreter, or of
// TENSORSLEUTH_TEST_PYTHONS in the slow suite.

#include "core/formats/printed/read.h"
#include "core/prints/host.h"
#include "core/prints/loss.h"
#include "tests/prints/random_tensor.h"
#include "tests/units/tensors.h"

#include <gmock/gmock.h>

#include <sstream>

namespace sleuth {
namespace {

constexpr std::array dtypes{"bool",    "uint8",    "int8",    "int16",   "int32",     "int64",
                            "float16", "bfloat16", "float32", "float64", "complex64", "complex128"};
constexpr std::array realPrinters{Printer::Eager, Printer::TorchScript, Printer::Cpp, Printer::NumPy,
                                  Printer::NumPyRepr};

/// As it reaches a bug report: indentation gone, CRLF, a label, and a log around it.
std::string pasted(const std::string& text) {
    std::string flat;
    for (const char letter : text)
        if (letter != ' ' || !flat.ends_with('\n'))
            flat += letter == '\n' ? "\r\n" : std::string(1, letter);
    return ">>> print(torch.tensor([9]))\r\n[2024-01-02 03:04:05] step [3/10]\r\nout: " + flat + "\r\ndone in 3 s\r\n";
}

void expectReadBack(const KeptPrint& print, const TensorValue& truth) {
    SCOPED_TRACE(headingOf(print) + " of " + truth.dtype().name() + " " + shapeText(truth.shape) + "\n" +
                 print.text.substr(0, 1500));
    const PrintLosses losses = lossesOf(print.text, truth);
    ASSERT_EQ(losses.unreadable, "");
    // libtorch can choose a scale under which a huge double overflows.
    const bool scaled = print.text.find(" *\n") != std::string::npos;
    for (const LossMark& mark : losses.marks)
        ASSERT_TRUE(mark.loss != Loss::Wrong || (scaled && mark.span.of(print.text).ends_with("inf")))
            << ElementReader(truth).textAt(mark.stored) << " as " << mark.span.of(print.text);
    std::uint64_t judged = 0;
    for (const auto& [loss, group] : losses.groups)
        judged += group.elements.count();
    EXPECT_EQ(judged, elementCount(truth.shape));
    if (print.printer == titleOf(Printer::NumPy) && truth.shape.empty())
        return; // A lone number is no tensor print.
    const std::vector<PrintedTensor> found = readPrints(pasted(print.text));
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].label, "out");
    EXPECT_EQ(found[0].line, 3);
    EXPECT_TRUE(found[0].value == readOnePrint(print.text).value);
}

/// False if a library is missing.
bool checkRandomTensors(const std::string& python, int count) {
    std::mt19937_64 random(71774);
    PrintHost host(python);
    const std::array<PrintOptions, 4> settings{
        {{},
         {.precision = 12, .lineWidth = 40},
         {.precision = 1, .threshold = 5, .edgeItems = 2, .scientific = false},
         {.threshold = 20, .edgeItems = 1, .lineWidth = 200, .scientific = true}}};
    for (const PrintOptions& options : settings) {
        std::vector<TensorValue> values;
        for (int turn = 0; turn < count; ++turn) {
            const DType dtype = printed::dtypeNamed(dtypes[turn % dtypes.size()]).value_or(DType());
            const bool garbage = dtype.kind() != DType::Kind::Bool && random() % 4 == 0;
            values.push_back((garbage ? randomBits : randomValues)(random, dtype, randomShape(random, 30)));
        }
        std::vector<PrintJob> jobs;
        for (const TensorValue& value : values)
            for (const Printer printer : realPrinters)
                jobs.push_back({&value, printer});
        const std::vector<KeptPrint> prints = host.print(jobs, options, {}, {});
        std::map<std::string, int> printedBy;
        for (std::size_t job = 0; job < jobs.size() && !testing::Test::HasFailure(); ++job) {
            if (prints[job].version.empty() && prints[job].printerMissing)
                return false;
            printedBy[prints[job].printer] += prints[job].error.empty() ? 1 : 0;
            if (prints[job].error.empty())
                expectReadBack(prints[job], *jobs[job].value);
        }
        for (const auto& [printer, printed] : printedBy)
            EXPECT_TRUE(testing::Test::HasFailure() || printed > count / 2) << printer << " printed " << printed;
    }
    return true;
}

TEST(RealPrinters, WhatTheyPrintIsReadBack) {
    if (!checkRandomTensors("/usr/bin/python3", 36))
        GTEST_SKIP() << "needs /usr/bin/python3 with torch and NumPy";
}

TEST(SlowRealPrinters, WhatOtherVersionsPrintIsReadBack) {
    const char* pythons = std::getenv("TENSORSLEUTH_TEST_PYTHONS");
    if (!pythons || !*pythons)
        GTEST_SKIP() << "needs TENSORSLEUTH_TEST_PYTHONS";
    std::istringstream list(pythons);
    for (std::string python; std::getline(list, python, ':');)
        EXPECT_TRUE(checkRandomTensors(python, 60)) << python << " lacks torch or NumPy";
}

} // namespace
} // namespace sleuth
