#include "core/launch/native/file_kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace sleuth {
namespace {

std::string beginningOf(const std::string& path) {
    std::string bytes(4096, '\0');
    std::ifstream file(path, std::ios::binary);
    bytes.resize(static_cast<std::size_t>(file.read(bytes.data(), std::ssize(bytes)).gcount()));
    return bytes;
}

bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

/// What the file is, if it is plainly no Python script.
std::string otherKind(std::string_view beginning, const std::string& extension) {
    if (beginning.find('\0') != std::string_view::npos) {
        if (beginning.starts_with("MZ"))
            return "a Windows program; build it for Linux";
        if (isAnyOf(beginning.substr(0, 4), {"\xCF\xFA\xED\xFE", "\xCA\xFE\xBA\xBE"}))
            return "a macOS program; build it for Linux";
        return "binary data, and no Python script, C++ source file or Linux program";
    }
    constexpr std::string_view advice = "name the program or Python script that it starts";
    if (const std::string_view line = beginning.substr(0, beginning.find_first_of("\r\n")); line.starts_with("#!")) {
        const auto mentions = [&](const char* word) { return line.find(word) != std::string_view::npos; };
        if (mentions("python") || mentions("pypy") || mentions("uv run"))
            return "";
        return fmt::format("a script for another interpreter (`{}`); {}", line.substr(0, 80), advice);
    }
    if (isAnyOf(extension, {".sh", ".bash", ".zsh"}))
        return fmt::format("a shell script; {}", advice);
    if (isAnyOf(extension, {".h", ".hh", ".hpp", ".hxx"}))
        return "a header; name the source file that has `main`";
    if (isAnyOf(extension, {".c", ".cu", ".f90", ".rs"}))
        return "source code that tensorsleuth does not compile; build it with -g, and name the program";
    return "";
}

} // namespace

FileKind kindOf(const Scenario& scenario) {
    const std::string beginning = beginningOf(scenario.path);
    const std::string extension = std::filesystem::path(scenario.path).extension();
    if (beginning.starts_with("\177ELF"))
        return FileKind::Program;
    if (isAnyOf(extension, {".cpp", ".cc", ".cxx", ".c++", ".C"}))
        return FileKind::CppSource;
    if (const std::string other = extension == ".py" ? "" : otherKind(beginning, extension); !other.empty())
        throw CannotRun(fmt::format("`{}` is {}", scenario.name, other));
    return FileKind::Python;
}

} // namespace sleuth
