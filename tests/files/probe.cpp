// Uses files the way C and C++ programs do. Runs in the project of view_test.cpp; the argument picks the scenario.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <ftw.h>
#include <glob.h>
#include <map>
#include <set>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition)

namespace fs = std::filesystem;

namespace {

size_t allocations = 0;

void check(bool holds, const char* condition) {
    if (holds)
        return;
    std::perror(condition);
    std::exit(1);
}

std::string firstLine(const fs::path& path) {
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
}

void standardLibrary() {
    std::ofstream("notes.txt", std::ios::app) << " and more";
    CHECK(firstLine("notes.txt") == "original and more");
    fs::create_directories("out/deep");
    fs::copy("data", "out/deep", fs::copy_options::recursive);
    CHECK(fs::remove_all("data") == 4);
    fs::rename("out/deep", "data");
    fs::resize_file("data/a.txt", 2);
    CHECK(firstLine("data/a.txt") == "al");
    std::set<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator("data"))
        found.insert(entry);
    CHECK((found == std::set<fs::path>{"data/a.txt", "data/sub", "data/sub/b.txt"}));
    const fs::path start = fs::current_path();
    fs::current_path("out");
    CHECK(fs::current_path() == start / "out");
    CHECK(fs::canonical("../link") == start / "notes.txt");
}

void temporaryFiles() {
    std::string file = "tempXXXXXX.bin";
    std::string folder = "tempXXXXXX";
    CHECK(mkstemps(file.data(), 4) >= 0 && fs::is_regular_file(file) && file.ends_with(".bin"));
    CHECK(mkdtemp(folder.data()) != nullptr);
    CHECK(tmpfile() != nullptr);
    const int nameless = open("data", O_TMPFILE | O_WRONLY, 0600);
    CHECK(write(nameless, "late", 4) == 4);
    const std::string name = "/proc/self/fd/" + std::to_string(nameless);
    CHECK(linkat(AT_FDCWD, name.c_str(), AT_FDCWD, (folder + "/named").c_str(), AT_SYMLINK_FOLLOW) == 0);
    CHECK(firstLine(folder + "/named") == "late");
    const auto removeOne = [](const char* path, const struct stat*, int, FTW*) { return std::remove(path); };
    CHECK(nftw(folder.c_str(), removeOne, 8, FTW_DEPTH | FTW_PHYS) == 0 && !fs::exists(folder));
}

void listings() {
    std::ofstream("data/new.txt") << "new";
    CHECK(unlink("data/a.txt") == 0);
    glob_t matches{};
    CHECK(glob("data/*.txt", 0, nullptr, &matches) == 0 && matches.gl_pathc == 1);
    CHECK(std::strcmp(matches.gl_pathv[0], "data/new.txt") == 0);
    dirent** entries = nullptr;
    CHECK(scandir("data", &entries, nullptr, alphasort) == 4 && std::strcmp(entries[2]->d_name, "new.txt") == 0);
    DIR* stream = opendir("data");
    CHECK(readdir(stream) != nullptr);
    const long position = telldir(stream);
    const std::string second = readdir(stream)->d_name;
    seekdir(stream, position);
    CHECK(readdir(stream)->d_name == second);
}

void oldStatusCalls() {
    std::ofstream("new.txt") << "new";
    const auto oldStat = reinterpret_cast<int (*)(int, const char*, struct stat*)>(dlsym(RTLD_DEFAULT, "__xstat64"));
    struct stat status {};
    CHECK(oldStat != nullptr && oldStat(1, "new.txt", &status) == 0 && status.st_size == 3);
}

void redirections() {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "notes.txt", O_WRONLY | O_TRUNC, 0);
    const char* arguments[] = {"echo", "spawned", nullptr};
    pid_t child = 0;
    CHECK(posix_spawnp(&child, "echo", &actions, nullptr, const_cast<char**>(arguments), nullptr) == 0);
    CHECK(waitpid(child, nullptr, 0) == child && firstLine("notes.txt") == "spawned");
    FILE* stream = std::freopen(nullptr, "w", std::fopen("data/a.txt", "r"));
    CHECK(stream != nullptr && std::fputs("reopened", stream) >= 0 && std::fclose(stream) == 0);
    CHECK(firstLine("data/a.txt") == "reopened");
    execle("/bin/sh", "sh", "-c", "test \"$(/bin/cat notes.txt)\" = spawned", nullptr, arguments + 2);
    CHECK(false);
}

void runPath() {
    std::ofstream("new.txt") << "new";
    CHECK(dlopen("libfiles_probe_plugin.so", RTLD_NOW) != nullptr);
}

void noAllocation() {
    const size_t before = allocations;
    struct stat status {};
    CHECK(close(open("notes.txt", O_RDWR)) == 0 && stat("link", &status) == 0 && mkdir("out", 0700) == 0);
    CHECK(rename("data", "out/data") == 0 && unlink("out/data/a.txt") == 0 && chmod("link", 0600) == 0);
    CHECK(allocations == before);
    CHECK(opendir(".") != nullptr && allocations > before); // Shows that the counter sees the libraries.
}

} // namespace

extern "C" void* __libc_malloc(size_t);
extern "C" void* malloc(size_t size) noexcept {
    ++allocations;
    return __libc_malloc(size);
}

int main(int /*count*/, char** arguments) {
    const std::map<std::string, void (*)()> scenarios{
        {"standardLibrary", standardLibrary}, {"temporaryFiles", temporaryFiles}, {"listings", listings},
        {"oldStatusCalls", oldStatusCalls},   {"redirections", redirections},     {"runPath", runPath},
        {"noAllocation", noAllocation}};
    scenarios.at(arguments[1])();
}
