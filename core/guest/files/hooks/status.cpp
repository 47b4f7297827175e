// Asking about files.
#include "core/guest/files/changes.h"
#include "core/guest/files/hooks/hook.h"

#include <sys/inotify.h>
#include <sys/statfs.h>
#include <sys/xattr.h>

namespace sleuth::files {
namespace {

// A merged folder has its twin's times: Python, for one, finds a new module only if the folder's time has changed.
// A link count of 1 tells tree walkers that the number of subfolders is unknown.
void overlay(struct stat& folder, const struct stat& twin, bool ownAttributes) {
    folder.st_nlink = 1;
    folder.st_mtim = twin.st_mtim;
    folder.st_ctim = twin.st_ctim;
    if (!ownAttributes)
        return;
    folder.st_atim = twin.st_atim;
    folder.st_mode = twin.st_mode;
    folder.st_uid = twin.st_uid;
    folder.st_gid = twin.st_gid;
}

void overlay(struct statx& folder, const struct stat& twin, bool ownAttributes) {
    const auto convert = [](timespec time) { return statx_timestamp{time.tv_sec, static_cast<__u32>(time.tv_nsec)}; };
    folder.stx_nlink = 1;
    folder.stx_mtime = convert(twin.st_mtim);
    folder.stx_ctime = convert(twin.st_ctim);
    if (!ownAttributes)
        return;
    folder.stx_atime = convert(twin.st_atim);
    folder.stx_mode = twin.st_mode;
    folder.stx_uid = twin.st_uid;
    folder.stx_gid = twin.st_gid;
}

template <typename Status>
void overlayIfMerged(const Location& location, Status& result) {
    struct stat twin;
    if (location.isMergedFolder() && kernel::status(location.written(), twin) == 0)
        overlay(result, twin, attributeHolder(location) == location.written());
}

bool isFolder(const struct stat& status) {
    return S_ISDIR(status.st_mode);
}

bool isFolder(const struct statx& status) {
    return S_ISDIR(status.stx_mode);
}

// An open folder must agree with its name: tar, for one, compares the two.
template <typename Status>
int withOpenFolderOverlaid(int outcome, int descriptor, Status* result) {
    if (outcome != 0 || !isFolder(*result) || !view::differsFromDisk())
        return outcome;
    Location location;
    if (location.resolveExisting(descriptor, ".", LastLink::Follow) == 0)
        overlayIfMerged(location, *result);
    return 0;
}

template <typename Status, typename Ask>
int statusInView(int folder, const char* path, int flags, Status* result, Ask ask) {
    if (!isName(path))
        return withOpenFolderOverlaid(ask(path), folder, result);
    if (!view::differsFromDisk())
        return ask(path);
    Location location;
    if (const int error = location.resolveExisting(folder, path, lastLinkFor(flags)))
        return fail(error);
    if (ask(location.diverted ? location.actual() : path) != 0)
        return -1;
    overlayIfMerged(location, *result);
    return 0;
}

template <typename Ask>
auto askAttributeHolder(int folder, const char* path, LastLink lastLink, Ask ask) {
    if (!view::differsFromDisk() || !isName(path))
        return ask(path);
    Location location;
    if (const int error = location.resolveExisting(folder, path, lastLink))
        return fail<decltype(ask(path))>(error);
    return ask(attributeHolder(location));
}

} // namespace

SLEUTH_HOOK int fstatat(int folder, const char* path, struct stat* result, int flags) noexcept {
    return statusInView(folder, path, flags, result,
                        [&](const char* actual) { return systemCall(SYS_newfstatat, folder, actual, result, flags); });
}
SLEUTH_ALIAS(fstatat64, fstatat);

SLEUTH_HOOK int stat(const char* path, struct stat* result) noexcept {
    return fstatat(AT_FDCWD, path, result, 0);
}
SLEUTH_ALIAS(stat64, stat);

SLEUTH_HOOK int lstat(const char* path, struct stat* result) noexcept {
    return fstatat(AT_FDCWD, path, result, AT_SYMLINK_NOFOLLOW);
}
SLEUTH_ALIAS(lstat64, lstat);

SLEUTH_HOOK int fstat(int descriptor, struct stat* result) noexcept {
    return withOpenFolderOverlaid(systemCall(SYS_fstat, descriptor, result), descriptor, result);
}
SLEUTH_ALIAS(fstat64, fstat);

SLEUTH_HOOK int statx(int folder, const char* path, int flags, unsigned mask, struct statx* result) noexcept {
    return statusInView(folder, path, flags, result,
                        [&](const char* actual) { return systemCall(SYS_statx, folder, actual, flags, mask, result); });
}

// Programs built for glibc before 2.33, as conda's are, call these four.
SLEUTH_HOOK int __fxstat(int /*version*/, int descriptor, struct stat* result) {
    return fstat(descriptor, result);
}
SLEUTH_ALIAS(__fxstat64, __fxstat);

SLEUTH_HOOK int __fxstatat(int /*version*/, int folder, const char* path, struct stat* result, int flags) {
    return fstatat(folder, path, result, flags);
}
SLEUTH_ALIAS(__fxstatat64, __fxstatat);

SLEUTH_HOOK int __xstat(int /*version*/, const char* path, struct stat* result) {
    return fstatat(AT_FDCWD, path, result, 0);
}
SLEUTH_ALIAS(__xstat64, __xstat);

SLEUTH_HOOK int __lxstat(int /*version*/, const char* path, struct stat* result) {
    return fstatat(AT_FDCWD, path, result, AT_SYMLINK_NOFOLLOW);
}
SLEUTH_ALIAS(__lxstat64, __lxstat);

SLEUTH_HOOK int faccessat(int folder, const char* path, int mode, int flags) noexcept {
    return askAttributeHolder(folder, path, lastLinkFor(flags), [&](const char* actual) {
        // libc tries the newer faccessat2 first, which old container runtimes refuse.
        return flags == 0 ? systemCall(SYS_faccessat, folder, actual, mode)
                          : libc::faccessat(folder, actual, mode, flags);
    });
}

SLEUTH_HOOK int access(const char* path, int mode) noexcept {
    return faccessat(AT_FDCWD, path, mode, 0);
}

SLEUTH_HOOK int euidaccess(const char* path, int mode) noexcept {
    return faccessat(AT_FDCWD, path, mode, AT_EACCESS);
}
SLEUTH_ALIAS(eaccess, euidaccess);

SLEUTH_HOOK ssize_t getxattr(const char* path, const char* name, void* value, size_t size) noexcept {
    return askAttributeHolder(AT_FDCWD, path, LastLink::Follow,
                              [&](const char* actual) { return systemCall(SYS_getxattr, actual, name, value, size); });
}

SLEUTH_HOOK ssize_t lgetxattr(const char* path, const char* name, void* value, size_t size) noexcept {
    return askAttributeHolder(AT_FDCWD, path, LastLink::Keep,
                              [&](const char* actual) { return systemCall(SYS_lgetxattr, actual, name, value, size); });
}

SLEUTH_HOOK ssize_t listxattr(const char* path, char* names, size_t size) noexcept {
    return askAttributeHolder(AT_FDCWD, path, LastLink::Follow,
                              [&](const char* actual) { return systemCall(SYS_listxattr, actual, names, size); });
}

SLEUTH_HOOK ssize_t llistxattr(const char* path, char* names, size_t size) noexcept {
    return askAttributeHolder(AT_FDCWD, path, LastLink::Keep,
                              [&](const char* actual) { return systemCall(SYS_llistxattr, actual, names, size); });
}

SLEUTH_HOOK int statfs(const char* path, struct statfs* result) noexcept {
    return inspect(path, LastLink::Follow, [&](const char* actual) { return systemCall(SYS_statfs, actual, result); });
}
SLEUTH_ALIAS(statfs64, statfs);

SLEUTH_HOOK int statvfs(const char* path, struct statvfs* result) noexcept {
    return inspect(path, LastLink::Follow, [&](const char* actual) { return libc::statvfs(actual, result); });
}
SLEUTH_ALIAS(statvfs64, statvfs);

SLEUTH_HOOK long pathconf(const char* path, int name) noexcept {
    return inspect(path, LastLink::Follow, [&](const char* actual) { return libc::pathconf(actual, name); });
}

SLEUTH_HOOK int inotify_add_watch(int watcher, const char* path, uint32_t mask) noexcept {
    return inspect(path, (mask & IN_DONT_FOLLOW) != 0 ? LastLink::Keep : LastLink::Follow,
                   [&](const char* actual) { return systemCall(SYS_inotify_add_watch, watcher, actual, mask); });
}

} // namespace sleuth::files
