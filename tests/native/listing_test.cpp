// The pin of `listing-order`, and with it what all factors with sites share.

#include "core/base/files.h"
#include "core/base/machine.h"
#include "core/engine/origins/symbols.h"
#include "core/launch/prepare.h"
#include "core/launch/workspace.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ListingOrder : public testing::Test {
protected:
    ListingOrder() {
        std::filesystem::create_directory(folder);
        for (const char name : std::string("dBfaec"))
            writeFile(folder / std::string(1, name), "");
    }

    void useProgram(const Launcher& launcher = {}) {
        runner = prepareScenario({"guest", NATIVE_GUEST, {folder}}, {.launcher = launcher}, environment, {}).runner;
    }

    /// Its own lines begin with line 2.
    void useScript(const std::string& lines) {
        const std::string path = project.folder() / "script.py";
        writeFile(path, "import glob, os, pathlib, subprocess, sys; folder = sys.argv[1]\n" + lines);
        runner = prepareScenario({"script.py", path, {folder}}, {}, environment, {}).runner;
    }

    sleuth::Run runAt(Level level, const Conditions& conditions = {}) {
        sleuth::Run run = runner->run(1, conditions.with(Cause::ListingOrder, level), 60, {});
        EXPECT_TRUE(run.outcome.finished()) << run.standardError;
        return run;
    }

    sleuth::Run reversedAt(std::uint64_t site) {
        return runAt(0, {.instruments = {.selection = heap::Selection{.sites = {site, site}, .recordsStacks = true},
                                         .variedUses = VariedUses{Cause::ListingOrder, 1}}});
    }

    std::vector<std::uint64_t> sites() {
        return runAt(0, {.instruments = {.selection = heap::Selection{}}}).uses[Cause::ListingOrder];
    }

    const Workspace project;
    const std::filesystem::path folder = project.folder() / "data";
    Environment environment;
    std::unique_ptr<Runner> runner;
};

TEST_F(ListingOrder, IsSortedReversedOrShuffledInAProgram) {
    useProgram();
    sleuth::Run pinned = runAt(0);
    EXPECT_EQ(pinned.standardOutput, "Bacdef ...Bacdef");
    EXPECT_THAT(pinned.uses[Cause::ListingOrder], ElementsAre(0));
    EXPECT_EQ(runAt(1).standardOutput, "fedcaB ...fedcaB");
    const std::string shuffled = runAt(2).standardOutput;
    EXPECT_TRUE(std::ranges::is_permutation(shuffled, pinned.standardOutput));
    EXPECT_EQ(runAt(2).standardOutput, shuffled);
    EXPECT_NE(shuffled, pinned.standardOutput);
    EXPECT_NE(shuffled, runAt(3).standardOutput);
}

TEST_F(ListingOrder, IsTheDisksInANaturalRun) {
    useProgram();
    std::string onDisk;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        onDisk += entry.path().filename();
    const sleuth::Run natural = runAt(1, {.process = Process::Natural});
    EXPECT_THAT(natural.standardOutput, testing::StartsWith(onDisk));
    EXPECT_THAT(natural.uses, IsEmpty());
}

TEST_F(ListingOrder, IsPinnedUnderValgrind) {
    const auto valgrind = findProgram("valgrind");
    if (!valgrind)
        GTEST_SKIP() << "valgrind is not installed";
    useProgram({{*valgrind, "--quiet"}});
    EXPECT_EQ(runAt(0).standardOutput, "Bacdef ...Bacdef");
}

TEST_F(ListingOrder, VariesAtOneCallOfAProgram) {
    useProgram();
    std::map<std::string, std::string> lineByOutput;
    for (const std::uint64_t site : sites()) {
        const sleuth::Run run = reversedAt(site);
        lineByOutput[run.standardOutput] = Symbolizer().eventOf(run, heap::Moment::Used).value().source;
    }
    EXPECT_THAT(lineByOutput, ElementsAre(testing::Pair("Bacdef ...fedcaB", HasSubstr("scandir(")),
                                          testing::Pair("fedcaB ...Bacdef", HasSubstr("directory_iterator("))));
}

TEST_F(ListingOrder, CoversPythonsWaysItsChildrenAndWhatTheRunWrote) {
    useScript(R"(os.chdir(folder); open('b', 'w').close(); os.remove("f"); here = os.open(".", os.O_RDONLY)
for names in (os.listdir(), os.listdir(here), os.listdir(here), [each.name for each in os.scandir()], glob.glob("*"),
              next(os.walk("."))[2], map(str, pathlib.Path().iterdir())):
    print(*names, sep="")
child = [sys.executable, "-c", "import os; print(*os.listdir(), sep='');"]
subprocess.run(child)
subprocess.run(child, env={})
)");
    for (const auto& [level, line] : {std::pair(0U, "Babcde\n"), std::pair(1U, "edcbaB\n")}) {
        std::string expected;
        for (int way = 0; way < 9; ++way)
            expected += line;
        EXPECT_EQ(runAt(level).standardOutput, expected);
    }
}

TEST_F(ListingOrder, IsNotUsedByImportsOrALoneName) {
    useScript(R"(import importlib.metadata, xml.dom.minidom
list(importlib.metadata.distributions())
subprocess.run([sys.executable, "-c", "import xml.dom.minidom"], check=True)
os.makedirs("new/only")
print(os.listdir("new"), len(os.listdir("/proc/self")))
)");
    EXPECT_FALSE(runAt(1).uses.contains(Cause::ListingOrder));
    EXPECT_FALSE(runAt(1, {.process = Process::Fresh}).uses.contains(Cause::ListingOrder));
}

TEST_F(ListingOrder, VariesAtOneLineOfAScript) {
    useScript("first = os.listdir(folder)\nsecond = next(os.walk(folder))[2]\nprint(*first, ' ', *second, sep='')\n");
    const std::vector<std::uint64_t> lines = sites();
    ASSERT_EQ(lines.size(), 2);
    EXPECT_EQ(lines[0] & UINT32_MAX, 2);
    const sleuth::Run run = reversedAt(lines[1]);
    EXPECT_EQ(run.standardOutput, "Bacdef fedcaB\n");
    EXPECT_EQ(run.uses.at(Cause::ListingOrder), lines);
    const BlockEvent use = Symbolizer().eventOf(run, heap::Moment::Used).value();
    EXPECT_EQ(use.at.line, 3);
    EXPECT_THAT(use.pythonStack.at(0).function, HasSubstr("walk"));
    EXPECT_THAT(use.nativeStack, testing::Not(IsEmpty()));
}

} // namespace
} // namespace sleuth
