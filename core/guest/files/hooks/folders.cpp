// Listing folders. A stream is always libc's own, but is read from a Listing if its order is pinned or its folder has
// two layers.
#include "core/guest/factors/uses.h"
#include "core/guest/files/hooks/hook.h"
#include "core/guest/files/listing.h"

#include <cstddef>
#include <linux/magic.h>
#include <new>
#include <sys/statfs.h>
#include <utility>

namespace sleuth::files {
namespace {

// Slots are reused and never freed, so the list needs no lock that a fork could leave held.
struct Slot {
    std::atomic<DIR*> stream;
    Slot* next;
    Listing listing;
    bool isRewound;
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

// What the kernel makes up has a steady order, and libraries list it to count processors or threads.
bool hasPinnedOrder(int descriptor) {
    struct statfs system {};
    return factors::arePinned() && kernel::attempt(SYS_fstatfs, descriptor, &system) == 0 &&
           system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC;
}

int arrange(Listing& listing) {
    return listing.nameCount() < 2 ? 0 : listing.arrange(factors::use("listing-order"));
}

int attachListing(DIR* stream) {
    const bool isChanged = view::differsFromDisk();
    const int descriptor = dirfd(stream);
    Location folder;
    const bool isMerged =
        isChanged && folder.resolveExisting(descriptor, ".", LastLink::Follow) == 0 && folder.isMergedFolder();
    const bool isPinned = hasPinnedOrder(descriptor);
    if (!isMerged && !isPinned)
        return 0;
    Slot* slot = claimSlot(stream);
    if (slot == nullptr)
        return ENOMEM;
    slot->isRewound = false;
    const int error = isMerged ? slot->listing.read(folder) : slot->listing.read(descriptor);
    if (error != 0 && !isMerged) {
        releaseSlot(stream); // libc knows how to fail, and that a folder which was removed is merely empty.
        libc::rewinddir(stream);
        return 0;
    }
    return error == 0 && isPinned ? arrange(slot->listing) : error;
}

// A rewound stream is listed again only if it is used again: Python rewinds one to leave its descriptor at the start.
Slot* currentSlot(DIR* stream) {
    Slot* slot = findSlot(stream);
    if (slot == nullptr || !slot->isRewound)
        return slot;
    releaseSlot(stream);
    attachListing(stream);
    return findSlot(stream);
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
    auto** entries = static_cast<dirent**>(std::calloc(listing.nameCount() + 2, sizeof(void*)));
    if (entries == nullptr)
        return -1;
    size_t count = 0;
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
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_DIRECTORY | O_CLOEXEC);
    DIR* stream = descriptor < 0 ? nullptr : libc::fdopendir(descriptor);
    if (descriptor >= 0 && stream == nullptr)
        kernel::call(SYS_close, descriptor);
    return withListing(stream);
}

SLEUTH_HOOK DIR* fdopendir(int descriptor) {
    return withListing(libc::fdopendir(descriptor));
}

SLEUTH_HOOK int closedir(DIR* stream) {
    releaseSlot(stream);
    return libc::closedir(stream);
}

SLEUTH_HOOK dirent* readdir(DIR* stream) {
    Slot* slot = currentSlot(stream);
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
    libc::rewinddir(stream);
    if (Slot* slot = findSlot(stream))
        slot->isRewound = true;
    else
        attachListing(stream);
}

SLEUTH_HOOK long telldir(DIR* stream) noexcept {
    const Slot* slot = currentSlot(stream);
    return slot != nullptr ? static_cast<long>(slot->listing.position) : libc::telldir(stream);
}

SLEUTH_HOOK void seekdir(DIR* stream, long position) noexcept {
    if (Slot* slot = currentSlot(stream))
        slot->listing.position = position;
    else
        libc::seekdir(stream, position);
}

// The functions below read folders inside libc, where the hooks above are not called.

SLEUTH_HOOK int scandirat(int folder, const char* path, dirent*** result, Filter filter, Order order) {
    const bool isChanged = view::differsFromDisk();
    const bool showsOrder = order == nullptr && factors::arePinned();
    if (!isChanged && !showsOrder)
        return libc::scandirat(folder, path, result, filter, order);
    Location location;
    Listing listing;
    int error = 0;
    if (!isChanged) {
        const kernel::Descriptor opened(kernel::call(SYS_openat, folder, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        error = opened.error() != 0 ? opened.error() : listing.read(opened.number());
    } else if (error = location.resolveExisting(folder, path, LastLink::Follow); error == 0) {
        error = location.isFolder() ? listing.read(location) : ENOTDIR;
    }
    if (error == 0 && showsOrder)
        error = arrange(listing);
    return error != 0 ? fail(error) : collect(listing, result, filter, order);
}
SLEUTH_ALIAS(scandirat64, scandirat);

SLEUTH_HOOK int scandir(const char* path, dirent*** result, Filter filter, Order order) {
    return scandirat(AT_FDCWD, path, result, filter, order);
}
SLEUTH_ALIAS(scandir64, scandir);

SLEUTH_HOOK int glob(const char* pattern, int flags, int (*onError)(const char*, int), glob_t* result) noexcept {
    const bool needsHooks = view::differsFromDisk() || (factors::arePinned() && (flags & GLOB_NOSORT) != 0);
    if (!needsHooks || (flags & GLOB_ALTDIRFUNC) != 0)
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
