#include "core/launch/native/toolchain.h"

#include "core/base/installation.h"
#include "core/base/machine.h"
#include "core/launch/output.h"
#include "core/launch/user_settings.h"
#include "core/model/scenario.h"

#include <fmt/format.h>

#include <cctype>
#include <cstdlib>
#include <sstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// Splits as a shell does, with quotes and backslashes, and expands nothing.
Words wordsIn(const char* name) {
    const std::string text = environmentVariable(name);
    Words words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (!quote && std::isspace(static_cast<unsigned char>(letter))) {
            inWord = false;
            continue;
        }
        if (!std::exchange(inWord, true))
            words.emplace_back();
        if (quote ? letter == quote : letter == '"' || letter == '\'')
            quote = quote ? '\0' : letter;
        else
            words.back() += letter == '\\' && quote != '\'' && at + 1 < text.size() ? text[++at] : letter;
    }
    if (quote)
        throw CannotRun(fmt::format("{} has a quote that is not closed", name));
    return words;
}

Words chooseCompiler() {
    if (Words asked = wordsIn("CXX"); !asked.empty())
        return asked;
    for (const char* name : {"c++", "g++", "clang++"})
        if (const auto path = findProgram(name))
            return {*path};
    throw CannotRun("no C++ compiler was found; install one (on Debian: g++), or name it in CXX");
}

/// The folders that follow this option, joined to it or as the next word.
std::vector<fs::path> foldersAfter(std::string_view option, const Words& flags) {
    std::vector<fs::path> folders;
    for (std::size_t index = 0; index < flags.size(); ++index) {
        if (flags[index] == option && index + 1 < flags.size())
            folders.emplace_back(flags[++index]);
        else if (flags[index].starts_with(option))
            folders.emplace_back(flags[index].substr(option.size()));
    }
    std::erase(folders, fs::path());
    return folders;
}

std::vector<fs::path> foldersIn(const char* name) {
    std::vector<fs::path> folders;
    std::istringstream list(environmentVariable(name));
    for (std::string folder; std::getline(list, folder, ':');)
        if (!folder.empty())
            folders.emplace_back(folder);
    return folders;
}

/// <torch/torch.h> lies in a folder of its own, and must come from the same libtorch as the other headers.
std::optional<fs::path> torchApiFolder(const Words& flags) {
    for (const std::vector<fs::path>& folders :
         {foldersAfter("-I", flags), foldersIn("CPATH"), foldersAfter("-isystem", flags),
          foldersIn("CPLUS_INCLUDE_PATH"), std::vector<fs::path>{"/usr/local/include", "/usr/include"}})
        for (const fs::path& folder : folders)
            if (std::error_code ignored; fs::is_directory(folder / "ATen", ignored))
                return folder / "torch/csrc/api/include";
    return std::nullopt;
}

fs::path probeHeaderFolder() {
    return libraryFolder().parent_path().parent_path() / "include";
}

Words joined(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

} // namespace

Toolchain::Toolchain(const std::stop_token& stop)
    : compiler_(chooseCompiler()), compileFlags_(wordsIn("CXXFLAGS")), linkFlags_(wordsIn("LDFLAGS")) {
    const Output version = runCommand({joined(compiler_, {"--version"})}, 60, stop);
    if (!version.outcome.finished()) {
        const std::string complaint = lastLineOf(version.standardError);
        throw CannotRun(fmt::format("the compiler `{}` does not work: {}", fmt::join(compiler_, " "),
                                    complaint.empty() ? "it " + describe(version.outcome) : complaint));
    }
    identity_ = fmt::format("{}\n{}\n\n{}\n", version.standardOutput, fmt::join(compileCommand(), "\n"),
                            fmt::join(linkFlags(), "\n"));
    std::string searched;
    for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH"})
        searched += environmentVariable(name).empty() ? "" : fmt::format("{}={}\n", name, environmentVariable(name));
    // Any of these may hold a relative path.
    if (!searched.empty() || !compileFlags_.empty() || !linkFlags_.empty())
        identity_ += searched + fs::current_path().string();
}

Words Toolchain::compileCommand() const {
    // Unoptimized, every faulty access happens, and at its own line. Valgrind 3.19 cannot read clang's DWARF 5.
    // Recent libtorch needs C++20, which older compilers know only by this name.
    Words words = joined(compiler_, {"-std=gnu++2a", "-O0", "-g", "-gdwarf-4", "-fno-omit-frame-pointer",
                                     "-fno-optimize-sibling-calls", "-pthread"});
    words = joined(std::move(words), compileFlags_);
    if (const auto folder = torchApiFolder(compileFlags_))
        words.insert(words.end(), {"-isystem", *folder});
    return joined(std::move(words), {"-idirafter", probeHeaderFolder()});
}

Words Toolchain::linkCommand() const {
    return joined(joined(compiler_, {"-pthread"}), compileFlags_);
}

Words Toolchain::linkFlags() const {
    Words words = linkFlags_;
    // Else the program would be linked against the build that was asked for, and run against the system's.
    for (const auto& folders : {foldersAfter("-L", joined(compileFlags_, linkFlags_)), foldersIn("LIBRARY_PATH")})
        for (const fs::path& folder : folders)
            words.insert(words.end(), {"-Xlinker", "-rpath", "-Xlinker", fs::absolute(folder)});
    return words;
}

} // namespace sleuth
