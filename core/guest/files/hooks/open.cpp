// Opening files.
#include "core/guest/files/changes.h"
#include "core/guest/files/hooks/hook.h"

#include <cstdarg>

namespace sleuth::files {
namespace {

bool needsView(int flags) {
    return opensForChange(flags) ? view::isActive() : view::differsFromDisk();
}

template <typename Open>
auto openInView(int folder, const char* path, int flags, Open open) {
    if (!needsView(flags))
        return open(path);
    Location location;
    if (const int error = prepareOpen(location, folder, path, flags))
        return fail<decltype(open(path))>(error);
    return open(location.diverted || opensForChange(flags) ? location.actual() : path);
}

int openFile(int folder, const char* path, int flags, mode_t mode) {
    return openInView(folder, path, flags,
                      [&](const char* actual) { return systemCall(SYS_openat, folder, actual, flags, mode); });
}

bool takesMode(int flags) {
    return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
}

int flagsOfStream(std::string_view mode) {
    mode = mode.substr(0, mode.find(','));
    const int exclusive = mode.find('x') != std::string_view::npos ? O_EXCL : 0;
    if (mode.starts_with('w'))
        return O_WRONLY | O_CREAT | O_TRUNC | exclusive;
    if (mode.starts_with('a'))
        return O_WRONLY | O_CREAT | exclusive;
    return mode.find('+') != std::string_view::npos ? O_RDWR : O_RDONLY;
}

} // namespace

SLEUTH_HOOK int openat(int folder, const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = takesMode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openFile(folder, path, flags, mode);
}
SLEUTH_ALIAS(openat64, openat);

SLEUTH_HOOK int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = takesMode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openFile(AT_FDCWD, path, flags, mode);
}
SLEUTH_ALIAS(open64, open);
SLEUTH_ALIAS(__open, open);
SLEUTH_ALIAS(__open64, open);

// In glibc from 2.43.
SLEUTH_HOOK int openat2(int folder, const char* path, const open_how* how, size_t size) {
    if (how == nullptr || size < sizeof *how || !needsView(static_cast<int>(how->flags)))
        return systemCall(SYS_openat2, folder, path, how, size);
    Location location;
    if (const int error = prepareOpen(location, folder, path, *how))
        return fail(error);
    if (!location.diverted && location.actual() != location.written())
        return systemCall(SYS_openat2, folder, path, how, size);
    return systemCall(SYS_openat, AT_FDCWD, location.actual(), how->flags, how->mode);
}

SLEUTH_HOOK int __openat_2(int folder, const char* path, int flags) {
    return openFile(folder, path, flags, 0);
}
SLEUTH_ALIAS(__openat64_2, __openat_2);

SLEUTH_HOOK int __open_2(const char* path, int flags) {
    return openFile(AT_FDCWD, path, flags, 0);
}
SLEUTH_ALIAS(__open64_2, __open_2);

SLEUTH_HOOK int creat(const char* path, mode_t mode) {
    return openFile(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}
SLEUTH_ALIAS(creat64, creat);

SLEUTH_HOOK int truncate(const char* path, off_t size) noexcept {
    return openInView(AT_FDCWD, path, size == 0 ? O_WRONLY | O_TRUNC : O_WRONLY,
                      [&](const char* actual) { return systemCall(SYS_truncate, actual, size); });
}
SLEUTH_ALIAS(truncate64, truncate);

SLEUTH_HOOK FILE* fopen(const char* path, const char* mode) {
    return openInView(AT_FDCWD, path, flagsOfStream(mode),
                      [&](const char* actual) { return libc::fopen(actual, mode); });
}
SLEUTH_ALIAS(fopen64, fopen);

SLEUTH_HOOK FILE* freopen(const char* path, const char* mode, FILE* stream) {
    const int flags = flagsOfStream(mode);
    if (!needsView(flags))
        return libc::freopen(path, mode, stream);
    Location location;
    const kernel::DescriptorLink sameFile(fileno(stream));
    if (const int error = prepareOpen(location, AT_FDCWD, path != nullptr ? path : sameFile.cString(), flags)) {
        libc::freopen("", mode, stream); // A failed freopen still closes the stream.
        return fail<FILE*>(error);
    }
    return libc::freopen(location.actual(), mode, stream);
}
SLEUTH_ALIAS(freopen64, freopen);

// libc opens the file in the child, out of the hooks' sight, so the path is settled now.
SLEUTH_HOOK int posix_spawn_file_actions_addopen(posix_spawn_file_actions_t* actions, int descriptor, const char* path,
                                                 int flags, mode_t mode) noexcept {
    if (!needsView(flags))
        return libc::posix_spawn_file_actions_addopen(actions, descriptor, path, flags, mode);
    Location location;
    // An empty path makes the spawn fail, which is where callers look for the error.
    const char* actual = prepareOpen(location, AT_FDCWD, path, flags) != 0             ? ""
                         : location.isExempt() && !location.diverted && path[0] == '/' ? path
                                                                                       : location.actual();
    return libc::posix_spawn_file_actions_addopen(actions, descriptor, actual, flags, mode);
}

} // namespace sleuth::files
