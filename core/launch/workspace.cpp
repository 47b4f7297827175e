#include "core/launch/workspace.h"

#include "core/base/installation.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

fs::path makeFolder() {
    const char* configured = std::getenv("TMPDIR");
    std::string parent = configured && *configured ? fs::weakly_canonical(fs::absolute(configured)).string() : "/tmp";
    // LD_PRELOAD will name a link in the folder, and cannot quote these.
    if (parent.find_first_of(" :$") != std::string::npos)
        parent = "/tmp";
    std::string folder = parent + "/tensorsleuth-XXXXXX";
    checked(::mkdtemp(folder.data()) ? 0 : -1, "cannot make a temporary folder in " + parent);
    return fs::canonical(folder);
}

/// Ours would hide its malloc, but not its operator new, whose blocks would then go unpoisoned.
bool isAllocator(const fs::path& library) {
    const std::string name = library.filename();
    return std::ranges::any_of(std::array{"libjemalloc", "libtcmalloc", "libmimalloc", "libtbbmalloc_proxy"},
                               [&](const char* known) { return name.starts_with(known); });
}

} // namespace

Workspace::Workspace() : folder_(makeFolder()), remover_(KeptProcess::removerOf(folder_)) {
    fs::create_directory(blobFolder());
    fs::create_directory(folder_ / "runs");
    fs::create_directory_symlink(libraryFolder(), folder_ / "lib");
}

fs::path Workspace::newRunFolder() const {
    return folder_ / "runs" / std::to_string(++runFolders_);
}

void Workspace::forgetEarlierSearches() const {
    std::error_code inUse;
    for (const char* name : {"caches", "ports"})
        fs::remove_all(folder_ / name, inUse);
}

std::string Workspace::preloadList(std::initializer_list<std::string_view> libraries) const {
    std::string list;
    for (const std::string_view name : libraries)
        list.append(list.empty() ? "" : ":").append(folder_ / "lib/libtensorsleuth_").append(name).append(".so");
    const bool poisons = std::ranges::count(libraries, "heap") > 0;
    const char* variable = std::getenv("LD_PRELOAD");
    std::string own = variable ? variable : "";
    std::ranges::replace(own, ' ', ':');
    std::istringstream entries(own);
    for (std::string entry; std::getline(entries, entry, ':');)
        if (!entry.empty() && !(poisons && isAllocator(entry)))
            list.append(":").append(entry);
    return list;
}

} // namespace sleuth
