#include "core/launch/native/elf_file.h"

#include <elf.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

namespace sleuth {
namespace {

struct Damaged : std::exception {};

/// Trusts no offset or size in the file.
class ElfFile {
public:
    explicit ElfFile(const std::string& path)
        : file_(path, std::ios::binary), size_(std::filesystem::file_size(path)), header_(read<Elf64_Ehdr>(0, 1)[0]) {}

    [[nodiscard]] const Elf64_Ehdr& header() const { return header_; }

    /// Empty if there is none.
    std::string loader() {
        for (const Elf64_Phdr& segment : segments())
            if (segment.p_type == PT_INTERP)
                return text(segment.p_offset, segment.p_filesz).c_str(); // Up to its terminator.
        return "";
    }

    bool isMarkedExecutable() {
        for (const Elf64_Phdr& segment : segments())
            if (segment.p_type == PT_DYNAMIC)
                for (const Elf64_Dyn& entry : read<Elf64_Dyn>(segment.p_offset, segment.p_filesz / sizeof(Elf64_Dyn)))
                    if (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE) != 0)
                        return true;
        return header_.e_type == ET_EXEC;
    }

    /// The names of its symbols, sections and libraries, each with its terminator.
    std::string names() {
        std::string all;
        for (const Elf64_Shdr& section : read<Elf64_Shdr>(header_.e_shoff, header_.e_shnum))
            if (section.sh_type == SHT_STRTAB && all.size() < size_)
                all += text(section.sh_offset, section.sh_size);
        return all;
    }

private:
    std::vector<Elf64_Phdr> segments() { return read<Elf64_Phdr>(header_.e_phoff, header_.e_phnum); }

    std::string text(std::uint64_t offset, std::uint64_t size) {
        const std::vector<char> bytes = read<char>(offset, size);
        return {bytes.begin(), bytes.end()};
    }

    template <typename Record>
    std::vector<Record> read(std::uint64_t offset, std::uint64_t count) {
        if (offset > size_ || count > (size_ - offset) / sizeof(Record))
            throw Damaged();
        std::vector<Record> records(count);
        file_.seekg(static_cast<std::streamoff>(offset));
        if (!file_.read(reinterpret_cast<char*>(records.data()), static_cast<std::streamsize>(count * sizeof(Record))))
            throw Damaged();
        return records;
    }

    std::ifstream file_;
    std::uint64_t size_;
    Elf64_Ehdr header_;
};

std::string describeMachine(const Elf64_Ehdr& header) {
    static constexpr std::pair<int, const char*> names[] = {
        {EM_X86_64, "x86-64"}, {EM_386, "x86"},       {EM_AARCH64, "AArch64"}, {EM_ARM, "Arm"},
        {EM_RISCV, "RISC-V"},  {EM_PPC64, "PowerPC"}, {EM_S390, "IBM Z"}};
    const bool isBigEndian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    const int machine = isBigEndian ? __builtin_bswap16(header.e_machine) : header.e_machine;
    const auto* known = std::ranges::find(names, machine, &std::pair<int, const char*>::first);
    return fmt::format("{}{}", header.e_ident[EI_CLASS] == ELFCLASS32 ? "32-bit " : "",
                       known != std::end(names) ? known->second : fmt::format("ELF machine {}", machine));
}

std::string obstacleInNames(const std::string& names) {
    const auto has = [&](std::string_view name) { return names.find(std::string(name) + '\0') != std::string::npos; };
    // UndefinedBehaviorSanitizer leaves the heap alone.
    for (const auto& [symbol, sanitizer] : {std::pair{"__asan_init", "AddressSanitizer"},
                                            {"__hwasan_init", "HWAddressSanitizer"},
                                            {"__tsan_init", "ThreadSanitizer"},
                                            {"__msan_init", "MemorySanitizer"},
                                            {"__lsan_init", "LeakSanitizer"}})
        if (has(symbol))
            return fmt::format("was built with {}, which has an allocator of its own; build it without -fsanitize",
                               sanitizer);
    if (has(".go.buildinfo"))
        return "is a Go program, which takes its memory and opens its files without the C library";
    return "";
}

std::string obstacleInContents(const std::string& path) {
    ElfFile program(path);
    ElfFile ourselves("/proc/self/exe");
    const Elf64_Ehdr& header = program.header();
    if (describeMachine(header) != describeMachine(ourselves.header()) ||
        std::memcmp(header.e_ident, ourselves.header().e_ident, EI_DATA + 1) != 0)
        return fmt::format("was built for {}, and tensorsleuth runs on {}", describeMachine(header),
                           describeMachine(ourselves.header()));
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return header.e_type == ET_REL ? "is an object file; link it into a program first" : "is no program";
    const std::string loader = program.loader();
    if (loader.empty())
        return program.isMarkedExecutable()
                   ? "is statically linked, so its allocator cannot be replaced; link it without -static"
                   : "is a shared library; name a program that uses it";
    if (loader.find("ld-musl") != std::string::npos)
        return "was built for the musl C library, and tensorsleuth's allocator needs glibc";
    if (::access(loader.c_str(), X_OK) != 0)
        return fmt::format("needs the loader {}, which this system lacks", loader);
    return obstacleInNames(program.names());
}

std::string obstacleInMode(const std::string& path) {
    struct stat status {};
    constexpr mode_t setsGroup = S_ISGID | S_IXGRP;
    if (::stat(path.c_str(), &status) == 0 &&
        ((status.st_mode & S_ISUID) != 0 || (status.st_mode & setsGroup) == setsGroup))
        return "is setuid or setgid, and the loader preloads nothing into such a program; run a plain copy";
    if (::getxattr(path.c_str(), "security.capability", nullptr, 0) > 0)
        return "has file capabilities, and the loader preloads nothing into such a program; run a plain copy";
    return ::access(path.c_str(), X_OK) == 0 ? "" : "may not be executed; try `chmod +x`";
}

} // namespace

std::string obstacleInElfFile(const std::string& path) {
    try {
        const std::string obstacle = obstacleInContents(path);
        return obstacle.empty() ? obstacleInMode(path) : obstacle;
    } catch (const Damaged&) {
        return "is an ELF file that is damaged or cut short";
    }
}

} // namespace sleuth
