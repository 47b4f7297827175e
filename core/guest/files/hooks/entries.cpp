// Making, removing and moving the entries of folders.
#include "core/guest/files/changes.h"
#include "core/guest/files/hooks/hook.h"

namespace sleuth::files {
namespace {

template <typename Make>
int makeInView(int folder, const char* path, bool isFolder, Make make) {
    if (!view::isActive())
        return make(path);
    Location location;
    const int error = prepareNewEntry(location, folder, path, isFolder);
    return error != 0 ? fail(error) : make(location.actual());
}

} // namespace

SLEUTH_HOOK int mkdirat(int folder, const char* path, mode_t mode) noexcept {
    return makeInView(folder, path, true,
                      [&](const char* actual) { return systemCall(SYS_mkdirat, folder, actual, mode); });
}

SLEUTH_HOOK int mkdir(const char* path, mode_t mode) noexcept {
    return mkdirat(AT_FDCWD, path, mode);
}

SLEUTH_HOOK int mknodat(int folder, const char* path, mode_t mode, dev_t device) noexcept {
    return makeInView(folder, path, false,
                      [&](const char* actual) { return systemCall(SYS_mknodat, folder, actual, mode, device); });
}

SLEUTH_HOOK int mknod(const char* path, mode_t mode, dev_t device) noexcept {
    return mknodat(AT_FDCWD, path, mode, device);
}

SLEUTH_HOOK int __xmknodat(int /*version*/, int folder, const char* path, mode_t mode, const dev_t* device) {
    return mknodat(folder, path, mode, *device);
}

SLEUTH_HOOK int __xmknod(int /*version*/, const char* path, mode_t mode, const dev_t* device) {
    return mknodat(AT_FDCWD, path, mode, *device);
}

SLEUTH_HOOK int mkfifoat(int folder, const char* path, mode_t mode) noexcept {
    return mknodat(folder, path, mode | S_IFIFO, 0);
}

SLEUTH_HOOK int mkfifo(const char* path, mode_t mode) noexcept {
    return mkfifoat(AT_FDCWD, path, mode);
}

SLEUTH_HOOK int symlinkat(const char* target, int folder, const char* path) noexcept {
    return makeInView(folder, path, false,
                      [&](const char* actual) { return systemCall(SYS_symlinkat, target, folder, actual); });
}

SLEUTH_HOOK int symlink(const char* target, const char* path) noexcept {
    return symlinkat(target, AT_FDCWD, path);
}

SLEUTH_HOOK int linkat(int fromFolder, const char* fromPath, int toFolder, const char* toPath, int flags) noexcept {
    if (!view::isActive())
        return systemCall(SYS_linkat, fromFolder, fromPath, toFolder, toPath, flags);
    const kernel::DescriptorLink openFile(fromFolder);
    if ((flags & AT_EMPTY_PATH) != 0 && !isName(fromPath)) {
        fromPath = openFile.cString();
        flags = AT_SYMLINK_FOLLOW;
    }
    Location from;
    const LastLink lastLink = (flags & AT_SYMLINK_FOLLOW) != 0 ? LastLink::Follow : LastLink::Keep;
    if (const int error = from.resolveExisting(fromFolder, fromPath, lastLink))
        return fail(error);
    return makeInView(toFolder, toPath, false, [&](const char* actual) {
        const int error = prepareLinkSource(from);
        return error != 0 ? fail(error) : systemCall(SYS_linkat, AT_FDCWD, from.actual(), AT_FDCWD, actual, flags);
    });
}

SLEUTH_HOOK int link(const char* from, const char* to) noexcept {
    return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

SLEUTH_HOOK int unlinkat(int folder, const char* path, int flags) noexcept {
    if (!view::isActive())
        return systemCall(SYS_unlinkat, folder, path, flags);
    return finish(removeEntry(folder, path, (flags & AT_REMOVEDIR) != 0));
}

SLEUTH_HOOK int unlink(const char* path) noexcept {
    return unlinkat(AT_FDCWD, path, 0);
}

SLEUTH_HOOK int rmdir(const char* path) noexcept {
    return unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

SLEUTH_HOOK int remove(const char* path) noexcept {
    if (unlink(path) == 0)
        return 0;
    return errno == EISDIR ? rmdir(path) : -1;
}

SLEUTH_HOOK int renameat2(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) noexcept {
    if (!view::isActive())
        return systemCall(SYS_renameat2, fromFolder, from, toFolder, to, flags);
    return finish(renameEntry(fromFolder, from, toFolder, to, flags));
}

SLEUTH_HOOK int renameat(int fromFolder, const char* from, int toFolder, const char* to) noexcept {
    return renameat2(fromFolder, from, toFolder, to, 0);
}

SLEUTH_HOOK int rename(const char* from, const char* to) noexcept {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

} // namespace sleuth::files
