// Named shared memory and semaphores, which are files in /dev/shm. In the view, parallel runs cannot meet on a name
// and a run that is killed leaves nothing behind.
#include "core/guest/files/hooks/hook.h"

#include <cstdarg>

namespace sleuth::files {
namespace {

constexpr std::string_view semaphorePrefix = "sem.";

int fileFor(std::string_view prefix, std::string_view name, Path& path) {
    while (name.starts_with('/'))
        name.remove_prefix(1);
    if (name.empty() || name.find('/') != std::string_view::npos)
        return EINVAL;
    return path.append("/dev/shm/").append(prefix).append(name).overflowed() ? ENAMETOOLONG : 0;
}

int removeNamed(std::string_view prefix, const char* name) {
    Path path;
    return fileFor(prefix, name, path) != 0 ? fail(ENOENT) : unlink(path.cString());
}

// Under another name first, so that nobody opens a semaphore that has no value yet.
int createSemaphore(const Path& path, mode_t mode, unsigned value) {
    sem_t semaphore{};
    if (sem_init(&semaphore, 1, value) != 0)
        return errno;
    auto draft = std::to_array("/dev/shm/sem.XXXXXX");
    const kernel::Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
    if (file.error() != 0)
        return errno;
    const bool created = write(file.number(), &semaphore, sizeof semaphore) == sizeof semaphore &&
                         fchmod(file.number(), mode) == 0 && link(draft.data(), path.cString()) == 0;
    const int error = created ? 0 : errno;
    unlink(draft.data());
    return error;
}

} // namespace

SLEUTH_HOOK int shm_open(const char* name, int flags, mode_t mode) {
    if (!view::isActive())
        return libc::shm_open(name, flags, mode);
    Path path;
    const int error = fileFor("", name, path);
    return error != 0 ? fail(error) : open(path.cString(), flags | O_NOFOLLOW | O_CLOEXEC, mode);
}

SLEUTH_HOOK int shm_unlink(const char* name) {
    return view::isActive() ? removeNamed("", name) : libc::shm_unlink(name);
}

SLEUTH_HOOK sem_t* sem_open(const char* name, int flags, ...) noexcept {
    const bool creates = (flags & O_CREAT) != 0;
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
    const unsigned value = creates ? va_arg(rest, unsigned) : 0;
    va_end(rest);
    if (!view::isActive())
        return libc::sem_open(name, flags, mode, value);
    Path path;
    if (const int error = fileFor(semaphorePrefix, name, path))
        return fail<sem_t*>(error);
    const int error = creates ? createSemaphore(path, mode, value) : 0;
    if (error != 0 && (error != EEXIST || (flags & O_EXCL) != 0))
        return fail<sem_t*>(error);
    const kernel::Descriptor file(open(path.cString(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
    if (file.error() != 0)
        return SEM_FAILED;
    void* address = mmap(nullptr, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
    return address == MAP_FAILED ? SEM_FAILED : static_cast<sem_t*>(address);
}

SLEUTH_HOOK int sem_close(sem_t* semaphore) noexcept {
    // libc knows only the semaphores that were opened before the view started.
    if (libc::sem_close(semaphore) == 0)
        return 0;
    return view::isActive() ? munmap(semaphore, sizeof(sem_t)) : -1;
}

SLEUTH_HOOK int sem_unlink(const char* name) noexcept {
    return view::isActive() ? removeNamed(semaphorePrefix, name) : libc::sem_unlink(name);
}

} // namespace sleuth::files
