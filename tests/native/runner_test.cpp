#include "core/base/machine.h"
#include "core/launch/prepare.h"
#include "core/launch/workspace.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

std::unique_ptr<Runner> prepareGuest(const std::vector<std::string>& arguments = {}, const Launcher& launcher = {}) {
    Environment environment;
    return prepareScenario({"guest", NATIVE_GUEST, arguments}, {.launcher = launcher}, environment, {}).runner;
}

std::string valueIn(const Run& run, const std::string& name) {
    const Capture* capture = run.find(name);
    return capture ? ElementReader(capture->value).textAt(0) : throw std::runtime_error("no capture " + name);
}

TEST(ProgramRunner, HonoursEachFactor) {
    const auto runner = prepareGuest();
    const auto baseline = runner->run(1, {}, 60, {});
    const auto varied = runner->run(
        2, Conditions().with(Cause::Uninitialized, Fill::Large).with(Cause::Rng, 1).with(Cause::Threads, 3), 60, {});
    EXPECT_EQ(valueIn(baseline, "fresh"), "0");
    EXPECT_EQ(valueIn(varied, "fresh"), "90");
    EXPECT_EQ(valueIn(baseline, "entropy"), valueIn(runner->run(3, {}, 60, {}), "entropy"));
    EXPECT_NE(valueIn(baseline, "entropy"), valueIn(varied, "entropy"));
    EXPECT_EQ(baseline.standardOutput, "1");
    EXPECT_EQ(varied.standardOutput, "3");
    EXPECT_THAT(varied.canaries, testing::Contains(testing::Pair("malloc", true)));
}

TEST(ProgramRunner, PinsNothingInANaturalRunYetProtectsFiles) {
    const Workspace elsewhere;
    const std::string file = elsewhere.folder() / "written";
    const auto runner = prepareGuest({file});
    const Conditions natural = Conditions{.process = Process::Natural}.with(Cause::Uninitialized, Fill::Large);
    const auto first = runner->run(1, natural, 60, {});
    EXPECT_NE(valueIn(first, "entropy"), valueIn(runner->run(2, natural, 60, {}), "entropy"));
    EXPECT_THAT(first.canaries, testing::IsEmpty());
    EXPECT_THAT(first.writtenFiles, testing::ElementsAre(file));
    EXPECT_FALSE(std::filesystem::exists(file));
}

TEST(SlowProgramRunner, UnderValgrindTheProgramIsWatchedAndTheHeapIsValgrinds) {
    const auto valgrind = findProgram("valgrind");
    if (!valgrind)
        GTEST_SKIP() << "valgrind is not installed";
    const Workspace elsewhere;
    const std::string file = elsewhere.folder() / "written";
    const auto runner = prepareGuest({file}, {{*valgrind, "--quiet", "--malloc-fill=07"}});
    const auto run = runner->run(1, Conditions().with(Cause::Uninitialized, Fill::Large), 60, {});
    ASSERT_TRUE(run.outcome.finished()) << run.standardError;
    EXPECT_EQ(valueIn(run, "fresh"), "7");
    EXPECT_EQ(valueIn(run, "entropy"), valueIn(prepareGuest()->run(1, {}, 60, {}), "entropy"));
    EXPECT_THAT(run.writtenFiles, testing::ElementsAre(file));
    EXPECT_FALSE(std::filesystem::exists(file));
}

} // namespace
} // namespace sleuth
