// Calls that answer with a path, which must be the one the program knows, and the working directory.
#include "core/guest/files/hooks/hook.h"

namespace sleuth::files {

SLEUTH_HOOK ssize_t readlinkat(int folder, const char* path, char* buffer, size_t size) noexcept {
    if (!view::differsFromDisk() || !isName(path) || size == 0)
        return systemCall(SYS_readlinkat, folder, path, buffer, size);
    Location location;
    Path target;
    if (const int error = location.resolveExisting(folder, path, LastLink::Keep))
        return fail(error);
    if (const int error = kernel::readLink(location.actual(), target))
        return fail(error);
    if (isWithin(location.path(), "/proc"))
        view::translateBack(target);
    return static_cast<ssize_t>(target.view().copy(buffer, size));
}

SLEUTH_HOOK ssize_t readlink(const char* path, char* buffer, size_t size) noexcept {
    return readlinkat(AT_FDCWD, path, buffer, size);
}

SLEUTH_HOOK ssize_t __readlinkat_chk(int folder, const char* path, char* buffer, size_t size, size_t capacity) {
    if (size > capacity)
        __chk_fail();
    return readlinkat(folder, path, buffer, size);
}

SLEUTH_HOOK ssize_t __readlink_chk(const char* path, char* buffer, size_t size, size_t capacity) {
    return __readlinkat_chk(AT_FDCWD, path, buffer, size, capacity);
}

SLEUTH_HOOK char* realpath(const char* path, char* buffer) noexcept {
    if (!view::differsFromDisk() || !isName(path))
        return libc::realpath(path, buffer);
    Location location;
    if (const int error = location.resolveExisting(AT_FDCWD, path, LastLink::Follow))
        return fail<char*>(error);
    Path result(location.original());
    if (isWithin(result.view(), "/proc")) {
        // The lookup may have stopped at a link that only the kernel follows.
        if (const int error = result.fillWith([&](char* text, size_t) {
                return libc::realpath(location.original(), text) ? static_cast<long>(std::strlen(text)) : -errno;
            }))
            return fail<char*>(error);
        view::translateBack(result);
    }
    if (buffer == nullptr)
        return strdup(result.cString());
    return static_cast<char*>(std::memcpy(buffer, result.cString(), result.size() + 1));
}

SLEUTH_HOOK char* __realpath_chk(const char* path, char* buffer, size_t capacity) {
    if (capacity < PATH_MAX)
        __chk_fail();
    return realpath(path, buffer);
}

SLEUTH_HOOK char* canonicalize_file_name(const char* path) noexcept {
    return realpath(path, nullptr);
}

SLEUTH_HOOK char* getcwd(char* buffer, size_t size) noexcept {
    Path path;
    if (!view::differsFromDisk() || kernel::workingDirectory(path) != 0 || !view::translateBack(path))
        return libc::getcwd(buffer, size);
    if (size == 0)
        return buffer == nullptr ? strdup(path.cString()) : fail<char*>(EINVAL);
    if (size <= path.size())
        return fail<char*>(ERANGE);
    void* result = buffer != nullptr ? buffer : std::malloc(size);
    return result == nullptr ? nullptr : static_cast<char*>(std::memcpy(result, path.cString(), path.size() + 1));
}

SLEUTH_HOOK char* __getcwd_chk(char* buffer, size_t size, size_t capacity) {
    if (size > capacity)
        __chk_fail();
    return getcwd(buffer, size);
}

SLEUTH_HOOK char* get_current_dir_name() noexcept {
    const char* claimed = std::getenv("PWD");
    struct stat named;
    struct stat current;
    const bool isRight = claimed != nullptr && ::stat(claimed, &named) == 0 && ::stat(".", &current) == 0 &&
                         named.st_dev == current.st_dev && named.st_ino == current.st_ino;
    return isRight ? strdup(claimed) : getcwd(nullptr, 0);
}

SLEUTH_HOOK int chdir(const char* path) noexcept {
    return inspect(path, LastLink::Follow, [](const char* actual) { return systemCall(SYS_chdir, actual); });
}

SLEUTH_HOOK int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t* actions, const char* path) noexcept {
    if (!libc::find(libc::posix_spawn_file_actions_addchdir_npAddress, __func__))
        return ENOSYS;
    if (!view::differsFromDisk())
        return libc::posix_spawn_file_actions_addchdir_np(actions, path);
    Location location;
    const int error = location.resolveExisting(AT_FDCWD, path, LastLink::Follow);
    // An empty path makes the spawn fail, which is where callers look for the error.
    const char* actual = !location.diverted ? path : error == 0 ? location.actual() : "";
    return libc::posix_spawn_file_actions_addchdir_np(actions, actual);
}

} // namespace sleuth::files
