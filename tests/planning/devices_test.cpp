// What a device's canary lets a verdict claim, and kernels that differ from run to run.

#include "tests/planning/simulation.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string reasonWith(const std::string& device, Reach reach) {
    return inWords(simulate(quick, [&](Machine& m) {
                       m.useDevice(device, reach);
                       m.print("out", {1});
                   }).reason);
}

TEST(Devices, TheFirstSentenceNamesWhatTheCanaryDidNotShow) {
    EXPECT_THAT(reasonWith("cuda", Reach::Unshown), HasSubstr("the memory of the cuda device was not varied"));
    EXPECT_THAT(reasonWith("cuda", Reach::EmptyTensors), HasSubstr("on the cuda device only `empty` tensors"));
    EXPECT_THAT(reasonWith("cuda", Reach::Everything), Not(HasSubstr("device")));
}

TEST(Devices, ACpuWithItsOwnAllocatorTestsOnlyWhatItsCanaryShowed) {
    for (const Reach reach : {Reach::Unshown, Reach::EmptyTensors}) {
        const Case found = simulate(quick, [&](Machine& m) {
            m.useDevice("cpu", reach);
            m.print("out", {1});
        });
        EXPECT_EQ(found.hasTested(Cause::Uninitialized), reach == Reach::EmptyTensors);
        EXPECT_FALSE(found.hasTested(Cause::OutOfBounds) || found.hasTested(Cause::UseAfterFree));
    }
}

TEST(DeviceKernels, LastBitsAreRoundingOnlyOnADevice) {
    const auto summingOn = [](const std::string& device, float error) {
        return [=](Machine& m) {
            m.useDevice("cuda", Reach::EmptyTensors);
            m.print("sum", {m.kernel(device, 4, error)});
        };
    };
    expectFindings(summingOn("cuda", 2e-7F), {"sum scheduling [0] rounding line 4"});
    expectFindings(summingOn("cuda", 0.1F), {"sum unexplained [0]"});
    expectFindings(summingOn("cpu", 2e-7F), {"sum unexplained [0]"});
}

TEST(DeviceKernels, TheirRoundingExcusesNothingElse) {
    const Script script = [](Machine& m) {
        m.useDevice("cuda", Reach::EmptyTensors);
        m.print("sum", {m.kernel("cuda", 4, 2e-7F) + static_cast<float>(m.processId)});
    };
    expectFindings(script, {"sum unexplained [0]"});
}

TEST(DeviceKernels, MagnifiedRoundingHidesNoGarbage) {
    const auto training = [](bool readsGarbage) {
        return [=](Machine& m) {
            m.useDevice("cuda", Reach::EmptyTensors);
            m.print("loss", {1 + 1e6F * (m.kernel("cuda", 4, 2e-7F) - 1) + (readsGarbage ? m.unwritten(3) : 0)});
        };
    };
    expectFindings(training(false), {"loss scheduling [0] rounding line 4"});
    EXPECT_THAT(findingsOf(simulate(quick, training(true))), ElementsAre("loss unexplained [0]"));
}

} // namespace
} // namespace sleuth
