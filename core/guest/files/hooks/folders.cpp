// Listing folders. A stream is always libc's own; one on a folder with two layers is read from a Listing instead.
#include "core/guest/files/hooks/hook.h"
#include "core/guest/files/listing.h"

#include <new>
#include <utility>

namespace sleuth::files {
namespace {

// Slots are reused and never freed, so the list needs no lock that a fork could leave held.
struct Slot {
    std::atomic<DIR*> stream;
    Slot* next;
    Listing listing;
};

std::atomic<Slot*> firstSlot = nullptr;

Slot* findSlot(DIR* stream) {
    Slot* slot = firstSlot;
    while (slot != nullptr && slot->stream != stream)
        slot = slot->next;
    return slot;
}

Slot* claimSlot(DIR* stream) {
    for (Slot* slot = firstSlot; slot != nullptr; slot = slot->next)
        if (DIR* unused = nullptr; slot->stream.compare_exchange_strong(unused, stream))
            return slot;
    const long address =
        kernel::call(SYS_mmap, nullptr, sizeof(Slot), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);
    if (address < 0)
        return nullptr;
    auto* slot = new (reinterpret_cast<void*>(address)) Slot{stream, firstSlot};
    while (!firstSlot.compare_exchange_weak(slot->next, slot)) {
    }
    return slot;
}

void releaseSlot(DIR* stream) {
    if (Slot* slot = findSlot(stream))
        slot->stream = nullptr;
}

int attachListing(DIR* stream) {
    if (!view::differsFromDisk())
        return 0;
    Location folder;
    if (folder.resolveExisting(dirfd(stream), ".", LastLink::Follow) != 0 || !folder.isMergedFolder())
        return 0;
    Slot* slot = claimSlot(stream);
    return slot == nullptr ? ENOMEM : slot->listing.read(folder);
}

DIR* withListing(DIR* stream) {
    const int error = stream == nullptr ? 0 : attachListing(stream);
    if (error == 0)
        return stream;
    closedir(stream);
    return fail<DIR*>(error);
}

using Filter = int (*)(const dirent*);
using Order = int (*)(const dirent**, const dirent**);

int collect(Listing& listing, dirent*** result, Filter filter, Order order) {
    size_t count = 0;
    while (listing.next() != nullptr)
        ++count;
    auto** entries = static_cast<dirent**>(std::calloc(count + 1, sizeof(void*)));
    if (entries == nullptr)
        return -1;
    listing.position = count = 0;
    while (const dirent* entry = listing.next()) {
        if (filter != nullptr && filter(entry) == 0)
            continue;
        void* copy = std::malloc(entry->d_reclen);
        if (copy == nullptr) {
            while (count > 0)
                std::free(entries[--count]);
            std::free(entries);
            return fail(ENOMEM);
        }
        entries[count++] = static_cast<dirent*>(std::memcpy(copy, entry, entry->d_reclen));
    }
    if (order != nullptr)
        std::qsort(entries, count, sizeof(void*), reinterpret_cast<int (*)(const void*, const void*)>(order));
    *result = entries;
    return static_cast<int>(count);
}

} // namespace

SLEUTH_HOOK DIR* opendir(const char* path) {
    return withListing(inspect(path, LastLink::Follow, [](const char* actual) { return libc::opendir(actual); }));
}

SLEUTH_HOOK DIR* fdopendir(int descriptor) {
    return withListing(libc::fdopendir(descriptor));
}

SLEUTH_HOOK int closedir(DIR* stream) {
    releaseSlot(stream);
    return libc::closedir(stream);
}

SLEUTH_HOOK dirent* readdir(DIR* stream) {
    Slot* slot = findSlot(stream);
    return slot != nullptr ? slot->listing.next() : libc::readdir(stream);
}
SLEUTH_ALIAS(readdir64, readdir);

SLEUTH_HOOK int readdir_r(DIR* stream, dirent* buffer, dirent** result) {
    const int saved = std::exchange(errno, 0);
    const dirent* entry = readdir(stream);
    *result = nullptr;
    if (entry != nullptr)
        *result =
            static_cast<dirent*>(std::memcpy(buffer, entry, offsetof(dirent, d_name) + std::strlen(entry->d_name) + 1));
    return std::exchange(errno, saved);
}
SLEUTH_ALIAS(readdir64_r, readdir_r);

SLEUTH_HOOK void rewinddir(DIR* stream) noexcept {
    releaseSlot(stream);
    libc::rewinddir(stream);
    attachListing(stream);
}

SLEUTH_HOOK long telldir(DIR* stream) noexcept {
    const Slot* slot = findSlot(stream);
    return slot != nullptr ? static_cast<long>(slot->listing.position) : libc::telldir(stream);
}

SLEUTH_HOOK void seekdir(DIR* stream, long position) noexcept {
    if (Slot* slot = findSlot(stream))
        slot->listing.position = position;
    else
        libc::seekdir(stream, position);
}

// The functions below read folders inside libc, where the hooks above are not called.

SLEUTH_HOOK int scandirat(int folder, const char* path, dirent*** result, Filter filter, Order order) {
    if (!view::differsFromDisk())
        return libc::scandirat(folder, path, result, filter, order);
    Location location;
    if (const int error = location.resolveExisting(folder, path, LastLink::Follow))
        return fail(error);
    Listing listing;
    const int error = location.isFolder() ? listing.read(location) : ENOTDIR;
    return error != 0 ? fail(error) : collect(listing, result, filter, order);
}
SLEUTH_ALIAS(scandirat64, scandirat);

SLEUTH_HOOK int scandir(const char* path, dirent*** result, Filter filter, Order order) {
    return scandirat(AT_FDCWD, path, result, filter, order);
}
SLEUTH_ALIAS(scandir64, scandir);

SLEUTH_HOOK int glob(const char* pattern, int flags, int (*onError)(const char*, int), glob_t* result) noexcept {
    if (!view::differsFromDisk() || (flags & GLOB_ALTDIRFUNC) != 0)
        return libc::glob(pattern, flags, onError, result);
    result->gl_opendir = [](const char* path) -> void* { return opendir(path); };
    result->gl_readdir = [](void* stream) { return readdir(static_cast<DIR*>(stream)); };
    result->gl_closedir = [](void* stream) { closedir(static_cast<DIR*>(stream)); };
    result->gl_stat = ::stat;
    result->gl_lstat = ::lstat;
    return libc::glob(pattern, flags | GLOB_ALTDIRFUNC, onError, result);
}
SLEUTH_ALIAS(glob64, glob);

// These two walk one layer, which is enough for their usual job: clearing away a folder that the program made.
SLEUTH_HOOK int nftw(const char* path, __nftw_func_t visit, int descriptors, int flags) {
    return inspect(path, (flags & FTW_PHYS) != 0 ? LastLink::Keep : LastLink::Follow,
                   [&](const char* actual) { return libc::nftw(actual, visit, descriptors, flags); });
}
SLEUTH_ALIAS(nftw64, nftw);

SLEUTH_HOOK int ftw(const char* path, __ftw_func_t visit, int descriptors) {
    return inspect(path, LastLink::Follow, [&](const char* actual) { return libc::ftw(actual, visit, descriptors); });
}
SLEUTH_ALIAS(ftw64, ftw);

} // namespace sleuth::files
