#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <sys/stat.h>
#include <sys/wait.h>

namespace sleuth::files {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr int skippedStatus = 77;
const std::string python = "/usr/bin/python3";

std::string contents(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

// Runs commands with the library, in a small project.
class FileView : public testing::Test {
protected:
    void SetUp() override {
        std::string pattern = fs::canonical(fs::temp_directory_path()) / "files-test-XXXXXX";
        ASSERT_NE(mkdtemp(pattern.data()), nullptr);
        root = pattern;
        fs::permissions(root, fs::perms::others_exec, fs::perm_options::add);
        project = root / "project";
        view = root / "workspace/run";
        fs::create_directories(view);
        fs::create_directories(project / "data/sub");
        std::ofstream(project / "notes.txt") << "original";
        std::ofstream(project / "data/a.txt") << "alpha";
        std::ofstream(project / "data/sub/b.txt") << "beta";
        fs::create_symlink("notes.txt", project / "link");
    }

    void TearDown() override {
        EXPECT_EQ(std::system(("chmod -R u+rwX '" + root.string() + "'").c_str()), 0);
        fs::remove_all(root);
    }

    enum class Started { Yes, No };

    int run(const std::string& script, Started started = Started::Yes) {
        std::ofstream(root / "script") << script;
        std::ostringstream command;
        command << "cd " << project << " && TENSORSLEUTH_WORKSPACE=" << root / "workspace";
        if (started == Started::Yes)
            command << " TENSORSLEUTH_FILES=" << view;
        command << " LD_PRELOAD='" FILES_LIBRARY "' FILES_LIBRARY='" FILES_LIBRARY "' PLUGIN='" FILES_PLUGIN
                   "' /bin/sh -e ../script > ../output 2>&1";
        const int status = std::system(command.str().c_str());
        output = contents(root / "output");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    // The script must succeed and leave the project as it was.
    void expectContained(const std::string& script, Started started = Started::Yes) {
        const auto before = snapshot();
        const int status = run(script, started);
        if (status == skippedStatus)
            GTEST_SKIP() << "a prerequisite is missing";
        EXPECT_EQ(status, 0) << output;
        EXPECT_EQ(snapshot(), before);
    }

    static std::string pythonScript(const std::string& name, const std::string& arguments) {
        return "test -x " + python + " || exit 77; " + python + " -B '" FILES_SCRIPTS "/" + name + "' " + arguments;
    }

    void expectSameAsRealTree(const std::string& arguments) {
        const std::string unhook = arguments.ends_with("unhooked") ? "unset LD_PRELOAD; " : "";
        const int status =
            run(unhook + "mkdir ../trees; cd ../trees; " + pythonScript("differential.py", arguments), Started::No);
        if (status == skippedStatus)
            GTEST_SKIP() << "a prerequisite is missing";
        EXPECT_EQ(status, 0) << output;
    }

    fs::path written() const { return view / "written" / project.relative_path(); }

    fs::path root;
    fs::path project;
    fs::path view;
    std::string output;

private:
    // Any change to a file, even to its mode, moves its ctime.
    std::map<std::string, std::string> snapshot() const {
        std::map<std::string, std::string> files;
        for (const auto& entry : fs::recursive_directory_iterator(project)) {
            struct stat status {};
            lstat(entry.path().c_str(), &status);
            files[entry.path()] = std::to_string(status.st_ctim.tv_nsec) + " " + std::to_string(status.st_mode) +
                                  (S_ISREG(status.st_mode) ? contents(entry) : "");
        }
        return files;
    }
};

TEST_F(FileView, WritesLandUnderWritten) {
    expectContained("printf ' more' >> link; cat notes.txt data/a.txt");
    EXPECT_EQ(output, "original morealpha");
    EXPECT_EQ(contents(written() / "notes.txt"), "original more");
    EXPECT_FALSE(fs::exists(written() / "data"));
}

TEST_F(FileView, PassesEverythingThroughUntilStarted) {
    EXPECT_EQ(run("printf real > notes.txt; mv data moved; rm link", Started::No), 0) << output;
    EXPECT_EQ(contents(project / "notes.txt"), "real");
    EXPECT_EQ(contents(project / "moved/a.txt"), "alpha");
    EXPECT_FALSE(fs::exists(project / "link"));
}

TEST_F(FileView, RefusesToRunUnprotected) {
    fs::remove(view);
    EXPECT_EQ(run("printf real > notes.txt"), 125);
    EXPECT_THAT(output, HasSubstr("cannot protect your files"));
    EXPECT_EQ(contents(project / "notes.txt"), "original");
}

TEST_F(FileView, WorkspaceAndDevicesAreReal) {
    expectContained("printf kept > ../workspace/result; mv data ../workspace; echo x > /dev/null; "
                    "printf shown > /dev/stdout");
    EXPECT_EQ(contents(root / "workspace/result"), "kept");
    EXPECT_EQ(contents(root / "workspace/data/sub/b.txt"), "beta");
    EXPECT_EQ(output, "shown");
    EXPECT_FALSE(fs::exists(view / "written/dev"));
}

TEST_F(FileView, LinksFromTheWorkspaceDoNotReachOriginals) {
    expectContained("ln -s \"$PWD/notes.txt\" ../workspace/soft; ln data/a.txt ../workspace/hard\n"
                    "printf 1 > ../workspace/soft; printf 2 > ../workspace/hard; cat notes.txt data/a.txt");
    EXPECT_EQ(output, "12");
}

TEST_F(FileView, ShellToolsSeeTheirOwnChanges) {
    expectContained("mkdir -p out/deep; cp -a data out/deep; sed -i s/alpha/gamma/ data/a.txt; chmod -R go= data\n"
                    "tar cf all.tar data; rm -r data link; tar xf all.tar; touch -d @5 notes.txt; mkfifo pipe\n"
                    "cat data/a.txt > pipe & cat pipe; stat -c ' %a' data; stat -c %Y notes.txt\n"
                    "find . -name '*.txt' | LC_ALL=C sort");
    EXPECT_EQ(output, "gamma 700\n5\n./data/a.txt\n./data/sub/b.txt\n./notes.txt\n./out/deep/data/a.txt\n"
                      "./out/deep/data/sub/b.txt\n");
}

TEST_F(FileView, NewFolderKeepsItsUsualName) {
    expectContained("mkdir out; cd out; /bin/pwd -P; readlink /proc/self/cwd; cat ../notes.txt");
    const std::string line = (project / "out").string() + "\n";
    EXPECT_EQ(output, line + line + "original");
}

TEST_F(FileView, RunsAProgramThatItWrote) {
    expectContained("mkdir bin; printf '#!/bin/sh\\necho ran' > bin/tool; chmod +x bin/tool\n"
                    "bin/tool; env PATH=\"$PWD/bin\" tool");
    EXPECT_EQ(output, "ran\nran\n");
}

TEST_F(FileView, SurvivesDeeplyNestedPrograms) {
    std::string chain;
    for (int depth = 0; depth < 20; ++depth)
        chain += "env ";
    expectContained(chain + "mv notes.txt data/sub; cat data/sub/notes.txt");
    EXPECT_EQ(output, "original");
}

TEST_F(FileView, DoesNotLoadTheCppLibrary) {
    expectContained("cat /proc/self/maps");
    EXPECT_THAT(output, HasSubstr("libtensorsleuth_files"));
    EXPECT_THAT(output, testing::Not(HasSubstr("libstdc++")));
}

TEST_F(FileView, ForkedRunsDoNotSeeEachOther) {
    expectContained(pythonScript("scenarios.py", "fork_server"), Started::No);
}

TEST_F(FileView, AnEarlyRankWaitsForItsOwnServer) {
    expectContained(pythonScript("scenarios.py", "early_rank"), Started::No);
}

TEST_F(FileView, RandomOperationsMatchARealTree) {
    expectSameAsRealTree("0 25");
}

TEST_F(FileView, RandomOperationsMatchARealTreeWithoutPrivileges) {
    expectSameAsRealTree("100 25 unprivileged");
}

TEST_F(FileView, RandomOperationsThatBypassTheHooksMatchARealTree) {
    expectSameAsRealTree("200 15 unprivileged unhooked");
}

class Scenario : public FileView, public testing::WithParamInterface<const char*> {};
class PythonScenario : public Scenario {};
class CppScenario : public Scenario {};

std::string scenarioName(const testing::TestParamInfo<const char*>& info) {
    return info.param;
}

TEST_P(PythonScenario, IsContained) {
    expectContained(pythonScript("scenarios.py", GetParam()));
}
INSTANTIATE_TEST_SUITE_P(FileView, PythonScenario,
                         testing::Values("checkpoint_and_log", "trees", "unpinned_listing_order", "large_folder",
                                         "database", "new_module", "read_only_descriptor", "extended_attributes",
                                         "racing_writers", "own_environment", "written_library", "sockets",
                                         "shared_memory", "memory_map", "training", "unhooked_write",
                                         "own_system_calls", "opening_beneath", "static_program"),
                         scenarioName);

TEST_P(CppScenario, IsContained) {
    expectContained(std::string("'" FILES_PROBE "' ") + GetParam());
}
INSTANTIATE_TEST_SUITE_P(FileView, CppScenario,
                         testing::Values("standardLibrary", "temporaryFiles", "listings", "oldStatusCalls",
                                         "redirections", "runPath", "noAllocation"),
                         scenarioName);

} // namespace
} // namespace sleuth::files
