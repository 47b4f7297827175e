// Changing modes, owners, times and extended attributes. Landlock guards none of these.
#include "core/guest/files/changes.h"
#include "core/guest/files/hooks/hook.h"

#include <sys/time.h>
#include <sys/xattr.h>
#include <utime.h>

namespace sleuth::files {
namespace {

template <typename Change>
int changeByName(int folder, const char* path, LastLink lastLink, Permitted permitted, Change change) {
    if (!view::isActive())
        return change(path);
    Location location;
    if (const int error = location.resolveExisting(folder, path, lastLink))
        return fail(error);
    const int error = prepareAttributeChange(location, permitted);
    return error != 0 ? fail(error) : change(location.actual());
}

bool isOpenOnOriginal(int descriptor, Path& path) {
    struct stat status;
    if (descriptor == AT_FDCWD)
        return kernel::workingDirectory(path) == 0 && !view::isExempt(path.view());
    return kernel::attempt(SYS_fstat, descriptor, &status) == 0 && status.st_nlink > 0 &&
           (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode)) &&
           kernel::readLink(kernel::DescriptorLink(descriptor).cString(), path) == 0 && path.view().starts_with('/') &&
           !view::isExempt(path.view());
}

// Even a descriptor that was opened for reading can change attributes. On an original, the change goes to the copy.
template <typename Direct, typename Change>
int changeByDescriptor(int descriptor, Permitted permitted, Direct direct, Change change) {
    Path path;
    if (!view::isActive() || !isOpenOnOriginal(descriptor, path))
        return direct();
    Location location;
    if (location.resolveExisting(AT_FDCWD, path.cString(), LastLink::Keep) != 0 || !location.hasOriginal)
        return 0; // The run has removed the file, so there is nothing left to show the change.
    const int error = prepareAttributeChange(location, permitted);
    return error != 0 ? fail(error) : change(location.actual());
}

// For the calls that take either a name or, with AT_EMPTY_PATH, a descriptor.
template <typename Change>
int changeAt(int folder, const char* path, int flags, Permitted permitted, Change change) {
    if ((flags & AT_EMPTY_PATH) == 0 || isName(path))
        return changeByName(folder, path, lastLinkFor(flags), permitted, change);
    const auto direct = [&] { return change(path); };
    return changeByDescriptor(folder, permitted, direct, change);
}

template <typename... Arguments>
int changeNamed(long call, const char* path, LastLink lastLink, Arguments... arguments) {
    return changeByName(AT_FDCWD, path, lastLink, Permitted::OwnerOrWriter,
                        [&](const char* actual) { return systemCall(call, actual, arguments...); });
}

template <typename... Arguments>
int changeOpened(long call, long callByName, int descriptor, Arguments... arguments) {
    return changeByDescriptor(
        descriptor, Permitted::OwnerOrWriter, [&] { return systemCall(call, descriptor, arguments...); },
        [&](const char* actual) { return systemCall(callByName, actual, arguments...); });
}

Permitted whoMaySet(const timespec* times) {
    const bool setsNow = times == nullptr || (times[0].tv_nsec == UTIME_NOW && times[1].tv_nsec == UTIME_NOW);
    return setsNow ? Permitted::OwnerOrWriter : Permitted::Owner;
}

std::array<timespec, 2> inNanoseconds(const timeval* times) {
    if (times == nullptr)
        return {{{0, UTIME_NOW}, {0, UTIME_NOW}}};
    return {{{times[0].tv_sec, times[0].tv_usec * 1000}, {times[1].tv_sec, times[1].tv_usec * 1000}}};
}

} // namespace

SLEUTH_HOOK int fchmodat(int folder, const char* path, mode_t mode, int flags) noexcept {
    return changeAt(folder, path, flags, Permitted::Owner,
                    [&](const char* actual) { return libc::fchmodat(folder, actual, mode, flags); });
}

SLEUTH_HOOK int chmod(const char* path, mode_t mode) noexcept {
    return fchmodat(AT_FDCWD, path, mode, 0);
}

SLEUTH_HOOK int lchmod(const char* path, mode_t mode) noexcept {
    return fchmodat(AT_FDCWD, path, mode, AT_SYMLINK_NOFOLLOW);
}

SLEUTH_HOOK int fchmod(int descriptor, mode_t mode) noexcept {
    return changeByDescriptor(
        descriptor, Permitted::Owner, [&] { return systemCall(SYS_fchmod, descriptor, mode); },
        [&](const char* actual) { return libc::fchmodat(AT_FDCWD, actual, mode, AT_SYMLINK_NOFOLLOW); });
}

SLEUTH_HOOK int fchownat(int folder, const char* path, uid_t user, gid_t group, int flags) noexcept {
    return changeAt(folder, path, flags, Permitted::Owner, [&](const char* actual) {
        const int linkFlag = isName(path) ? 0 : AT_SYMLINK_NOFOLLOW;
        return systemCall(SYS_fchownat, folder, actual, user, group, flags | linkFlag);
    });
}

SLEUTH_HOOK int chown(const char* path, uid_t user, gid_t group) noexcept {
    return fchownat(AT_FDCWD, path, user, group, 0);
}

SLEUTH_HOOK int lchown(const char* path, uid_t user, gid_t group) noexcept {
    return fchownat(AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW);
}

SLEUTH_HOOK int fchown(int descriptor, uid_t user, gid_t group) noexcept {
    return descriptor < 0 ? fail(EBADF) : fchownat(descriptor, "", user, group, AT_EMPTY_PATH);
}

SLEUTH_HOOK int utimensat(int folder, const char* path, const timespec times[2], int flags) noexcept {
    return changeAt(folder, path, flags, whoMaySet(times), [&](const char* actual) {
        const int linkFlag = isName(path) ? 0 : AT_SYMLINK_NOFOLLOW;
        return systemCall(SYS_utimensat, folder, actual, times, flags | linkFlag);
    });
}

SLEUTH_HOOK int futimens(int descriptor, const timespec times[2]) noexcept {
    return changeByDescriptor(
        descriptor, whoMaySet(times), [&] { return systemCall(SYS_utimensat, descriptor, nullptr, times, 0); },
        [&](const char* actual) { return systemCall(SYS_utimensat, AT_FDCWD, actual, times, AT_SYMLINK_NOFOLLOW); });
}

SLEUTH_HOOK int futimes(int descriptor, const timeval times[2]) noexcept {
    return futimens(descriptor, inNanoseconds(times).data());
}

SLEUTH_HOOK int futimesat(int folder, const char* path, const timeval times[2]) noexcept {
    return path == nullptr ? futimes(folder, times) : utimensat(folder, path, inNanoseconds(times).data(), 0);
}

SLEUTH_HOOK int utimes(const char* path, const timeval times[2]) noexcept {
    return utimensat(AT_FDCWD, path, inNanoseconds(times).data(), 0);
}

SLEUTH_HOOK int lutimes(const char* path, const timeval times[2]) noexcept {
    return utimensat(AT_FDCWD, path, inNanoseconds(times).data(), AT_SYMLINK_NOFOLLOW);
}

SLEUTH_HOOK int utime(const char* path, const utimbuf* times) noexcept {
    if (times == nullptr)
        return utimes(path, nullptr);
    const std::array<timeval, 2> both{{{times->actime, 0}, {times->modtime, 0}}};
    return utimes(path, both.data());
}

SLEUTH_HOOK int setxattr(const char* path, const char* name, const void* value, size_t size, int flags) noexcept {
    return changeNamed(SYS_setxattr, path, LastLink::Follow, name, value, size, flags);
}

SLEUTH_HOOK int lsetxattr(const char* path, const char* name, const void* value, size_t size, int flags) noexcept {
    return changeNamed(SYS_lsetxattr, path, LastLink::Keep, name, value, size, flags);
}

SLEUTH_HOOK int fsetxattr(int descriptor, const char* name, const void* value, size_t size, int flags) noexcept {
    return changeOpened(SYS_fsetxattr, SYS_lsetxattr, descriptor, name, value, size, flags);
}

SLEUTH_HOOK int removexattr(const char* path, const char* name) noexcept {
    return changeNamed(SYS_removexattr, path, LastLink::Follow, name);
}

SLEUTH_HOOK int lremovexattr(const char* path, const char* name) noexcept {
    return changeNamed(SYS_lremovexattr, path, LastLink::Keep, name);
}

SLEUTH_HOOK int fremovexattr(int descriptor, const char* name) noexcept {
    return changeOpened(SYS_fremovexattr, SYS_lremovexattr, descriptor, name);
}

} // namespace sleuth::files
