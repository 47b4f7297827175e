#include "core/engine/memcheck/combination.h"
#include "core/engine/memcheck/errors.h"
#include "tests/memcheck/real_report.h"

#include <gmock/gmock.h>

namespace sleuth::memcheck {
namespace {

using Kind = GarbageSource::Kind;
using testing::MatchesRegex;

const StackFrame inMalloc{.function = "malloc", .module = "/usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so"};
const StackFrame inPython{.module = "/usr/bin/python3.11"};
const StackFrame inTorch{.module = "/usr/lib/libc10.so"};
const StackFrame inLoader{.module = "/lib/ld-linux-x86-64.so.2"};
const StackFrame inOurHeap{.module = "/lib/libtensorsleuth_heap.so"};

ReportedError branchOnHeap(const StackFrame& user, const StackFrame& allocator) {
    return {"UninitCondition",
            "Conditional jump",
            {user},
            {{"Uninitialised value was created by a heap allocation", {inMalloc, inOurHeap, allocator}}}};
}

ReportedError invalidRead(const Stack& stack, const std::string& address) {
    return {"InvalidRead",
            "Invalid read of size 4",
            stack,
            {{"Address " + address + " is 8 bytes after a block of size 24 alloc'd", {inMalloc, inTorch}}}};
}

TEST_F(RealReport, EachErrorGetsItsSourceInTheUsersCode) {
    std::vector<MemcheckError> errors;
    for (const Entry& entry : parseValgrindXml(xml).entries) {
        EXPECT_FALSE(isNoise(std::get<ReportedError>(entry.content)));
        errors.push_back(interpret(std::get<ReportedError>(entry.content)));
    }
    ASSERT_EQ(errors.size(), 4U);
    const std::string place = R"( \(faulty_program.cpp:[0-9]+\))";
    EXPECT_THAT(describe(errors[0].source), MatchesRegex("an unwritten local variable in `branchOnStack`" + place));
    EXPECT_THAT(describe(errors[1].source), MatchesRegex("an unwritten heap block allocated in `allocate`" + place));
    EXPECT_THAT(describe(errors[2].source), MatchesRegex("memory outside a block allocated in `allocate`" + place));
    EXPECT_THAT(describe(errors[3].source),
                MatchesRegex("a freed block allocated in `allocate`" + place + " and freed in `release`" + place));
    EXPECT_TRUE(errors[2].stack.at(0).inUserCode);
    EXPECT_FALSE(errors[1].source.allocatedAt.at(0).inUserCode);
}

TEST(Noise, IsTheInterpreterOnItsOwnMemoryOnly) {
    EXPECT_TRUE(isNoise(branchOnHeap(inPython, inPython)));
    EXPECT_FALSE(isNoise(branchOnHeap(inPython, inTorch)));
    EXPECT_FALSE(isNoise(branchOnHeap(inTorch, inPython)));
    EXPECT_TRUE(isNoise(invalidRead({inPython}, "0x4f3a020")));
    EXPECT_FALSE(isNoise(invalidRead({inPython}, "0x4f3a120")));
    EXPECT_FALSE(isNoise(invalidRead({inTorch, inPython}, "0x4f3a020")));
}

TEST(Noise, IncludesTheLoaderOurOwnCodeAndLeaks) {
    EXPECT_TRUE(isNoise(invalidRead({inLoader}, "0x10")));
    EXPECT_TRUE(isNoise(invalidRead({inOurHeap}, "0x10")));
    EXPECT_TRUE(isNoise({"Leak_StillReachable", "", {inMalloc, inTorch}}));
    EXPECT_FALSE(isNoise(invalidRead({inTorch, inLoader}, "0x10"))) << "a library's constructor";
    EXPECT_FALSE(isNoise({"InvalidFree", "", {inMalloc, inOurHeap, inPython}}));
    EXPECT_TRUE(isNoise({"Overlap", "Source and destination overlap in memcpy_chk(0x10, 0x10, 4)", {inTorch}}));
    EXPECT_FALSE(isNoise({"Overlap", "Source and destination overlap in strcpy(0x10, 0x11)", {inTorch}}));
    EXPECT_FALSE(isNoise({"SomethingNew", "", {inTorch}}));
}

TEST(Sources, WhereAnUndefinedValueLiesIsNotWhereItCameFrom) {
    ReportedError error{"SyscallParam",
                        "Syscall param write(buf) points to uninitialised byte(s)",
                        {},
                        {{"Address 0x10 is 0 bytes inside a block of size 8 alloc'd", {inMalloc}}}};
    EXPECT_EQ(interpret(error).source.kind, Kind::Unknown);
    error.remarks.push_back({"Uninitialised value was created by a stack allocation", {inTorch}});
    EXPECT_EQ(interpret(error).source.kind, Kind::Stack);
}

TEST(Sources, AWildAddressIsNoFreedBlock) {
    const ReportedError error{
        "InvalidRead", "Invalid read of size 1", {}, {{"Address 0x0 is not stack'd, malloc'd or (recently) free'd"}}};
    EXPECT_EQ(interpret(error).source.kind, Kind::Elsewhere);
}

} // namespace
} // namespace sleuth::memcheck
