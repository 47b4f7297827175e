#include "core/hunt/hunt_folder.h"

#include "core/hunt/hunt_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace fs = std::filesystem;

namespace sleuth {

fs::path makeNumberedHuntFolder(const fs::path& parent) {
    for (int number = 1;; ++number) {
        fs::path folder = (parent / fmt::format("hunt-{}", number)).lexically_normal();
        if (::mkdir(folder.c_str(), 0777) == 0)
            return folder;
        if (errno != EEXIST)
            checked(-1, "cannot make the folder " + fs::absolute(folder).string());
    }
}

HuntFolder::HuntFolder(fs::path path)
    : path_(std::move(path)),
      lock_(checked(::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "cannot open " + path_.string())) {
    // Some network disks have no locks, which is no reason to refuse.
    if (::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw std::runtime_error(fmt::format("another hunt is running in {}", path_.string()));
}

void HuntFolder::checkFree(const fs::path& wanted) {
    std::error_code ignored;
    if (wanted.empty() || !fs::exists(wanted, ignored))
        return;
    if (!fs::is_directory(wanted, ignored))
        throw std::runtime_error(fmt::format("{} is no folder", wanted.string()));
    if (fs::exists(wanted / huntFileName, ignored))
        throw std::runtime_error(
            fmt::format("{} holds a hunt already; go on with --resume, or choose another folder", wanted.string()));
    // A script of that name would pass for that of a hit.
    for (const fs::directory_entry& entry : fs::directory_iterator(wanted))
        if (entry.path().extension() == ".py")
            throw std::runtime_error(fmt::format("{} holds scripts already; choose a new folder", wanted.string()));
}

HuntFolder HuntFolder::forNewHunt(const fs::path& wanted, const fs::path& parent) {
    if (wanted.empty())
        return HuntFolder(makeNumberedHuntFolder(parent));
    if (std::error_code failure; !fs::create_directories(wanted, failure) && failure)
        throw std::system_error(failure, "cannot make the folder " + wanted.string());
    HuntFolder folder(wanted);
    checkFree(wanted);
    return folder;
}

HuntFolder HuntFolder::ofEarlierHunt(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored))
        return HuntFolder(path);
    if (path.filename() != huntFileName)
        throw std::runtime_error(fmt::format("{} is a file; a hunt goes on in its folder, where that file is named {}",
                                             path.string(), huntFileName));
    return HuntFolder(path.has_parent_path() ? path.parent_path() : ".");
}

} // namespace sleuth
