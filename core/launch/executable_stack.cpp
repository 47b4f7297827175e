#include "core/launch/executable_stack.h"

#include "core/base/descriptor.h"

#include <elf.h>

#include <cstring>
#include <fstream>
#include <vector>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

void dropStackRequest(const fs::path& library) {
    std::ifstream file(library, std::ios::binary);
    Elf64_Ehdr header{};
    file.read(reinterpret_cast<char*>(&header), sizeof header);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
        return;
    for (std::size_t index = 0; index < header.e_phnum; ++index) {
        const auto place = static_cast<std::streamoff>(header.e_phoff + index * header.e_phentsize);
        Elf64_Phdr segment{};
        file.seekg(place).read(reinterpret_cast<char*>(&segment), sizeof segment);
        if (segment.p_type != PT_GNU_STACK || (segment.p_flags & PF_X) == 0)
            continue;
        segment.p_flags &= ~PF_X;
        // In a copy, since conda links the file to its package cache, and so to the user's other environments.
        const fs::path draft = library.string() + "." + std::to_string(::getpid()) + ".part";
        try {
            fs::copy_file(library, draft, fs::copy_options::overwrite_existing);
            std::fstream copy(draft, std::ios::binary | std::ios::in | std::ios::out);
            copy.seekp(place).write(reinterpret_cast<const char*>(&segment), sizeof segment).flush();
            checked(copy ? 0 : -1, "cannot write " + draft.string());
            fs::rename(draft, library);
        } catch (const std::system_error&) {
            ::unlink(draft.c_str());
            throw;
        }
    }
}

} // namespace

void dropExecutableStack(const fs::path& environment) {
    std::error_code absent;
    std::vector<fs::path> folders{environment / "lib"};
    for (const fs::directory_entry& entry : fs::directory_iterator(environment / "lib", absent))
        if (entry.path().filename().string().starts_with("python"))
            folders.push_back(entry.path() / "site-packages/torch/lib");
    for (const fs::path& folder : folders)
        if (const fs::path library = fs::canonical(folder / "libtorch_cpu.so", absent); !absent)
            dropStackRequest(library);
}

bool refusesExecutableStack(std::string_view complaint) {
    return complaint.find("cannot enable executable stack") != std::string_view::npos;
}

} // namespace sleuth
