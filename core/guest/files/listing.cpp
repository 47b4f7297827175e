#include "core/guest/files/listing.h"

#include "core/guest/files/kernel.h"
#include "core/guest/files/marks.h"
#include "core/guest/heap/block.h"

#include <algorithm>
#include <sys/mman.h>

namespace sleuth::files {
namespace {

constexpr size_t firstCapacity = 1 << 16;

template <typename Visit>
int forEachEntry(int folder, Visit visit) {
    alignas(dirent) std::array<char, 4096> buffer;
    while (true) {
        const long size = kernel::call(SYS_getdents64, folder, buffer.data(), buffer.size());
        if (size <= 0)
            return static_cast<int>(-size);
        for (long offset = 0; offset < size;) {
            auto& entry = *reinterpret_cast<dirent*>(buffer.data() + offset);
            offset += entry.d_reclen;
            if (const int error = visit(entry))
                return error;
        }
    }
}

template <typename Visit>
int forEachEntry(const char* path, Visit visit) {
    const kernel::Descriptor folder(path, O_RDONLY | O_DIRECTORY);
    return folder.error() != 0 ? folder.error() : forEachEntry(folder.number(), visit);
}

struct Ranked {
    std::uint64_t rank;
    dirent* entry;
};

// From the name alone, so that a set of names is shuffled alike on every disk.
std::uint64_t rankOf(std::string_view name, std::uint32_t level) {
    if (isDots(name))
        return 0;
    std::uint64_t hash = heap::scramble(level);
    for (const char character : level < 2 ? "" : name)
        hash = heap::scramble(hash + static_cast<unsigned char>(character));
    return hash | 1;
}

bool isOriginalInView(const Location& folder, std::string_view name) {
    const Path path(folder.path(), "/", name);
    return folder.hasOriginal && kernel::exists(path.cString()) && !hasMark(path.view(), Mark::Removed);
}

} // namespace

Listing::~Listing() {
    if (records != nullptr)
        kernel::call(SYS_munmap, records, capacity);
}

int Listing::read(const Location& folder) {
    size = position = names = 0;
    if (const int error = folder.hasOriginal ? addOriginals(folder) : 0)
        return error;
    return folder.hasWritten ? addWritten(folder) : 0;
}

int Listing::read(int descriptor) {
    size = position = names = 0;
    return forEachEntry(descriptor, [&](const dirent& entry) { return add(entry); });
}

int Listing::arrange(std::uint32_t level) {
    if (const int error = reserve(size + (names + 2) * sizeof(Ranked)))
        return error;
    auto* const first = reinterpret_cast<Ranked*>(records + size);
    Ranked* last = first;
    while (dirent* entry = next())
        *last++ = {rankOf(entry->d_name, level), entry};
    std::sort(first, last, [&](const Ranked& one, const Ranked& other) {
        const int order = std::strcmp(one.entry->d_name, other.entry->d_name);
        return one.rank != other.rank ? one.rank < other.rank : level == 1 && one.rank != 0 ? order > 0 : order < 0;
    });
    for (position = size; last != first; position = reinterpret_cast<char*>(last->entry) - records)
        (--last)->entry->d_off = static_cast<off_t>(position);
    return 0;
}

int Listing::addOriginals(const Location& folder) {
    return forEachEntry(folder.original(), [&](dirent& entry) {
        if (!folder.hasWritten || isDots(entry.d_name))
            return add(entry);
        if (hasMark(Path(folder.path(), "/", entry.d_name).view(), Mark::Removed))
            return 0;
        struct stat written;
        if (kernel::status(Path(folder.written(), "/", entry.d_name).cString(), written) == 0 &&
            !S_ISDIR(written.st_mode)) {
            entry.d_ino = written.st_ino;
            entry.d_type = IFTODT(written.st_mode);
        }
        return add(entry);
    });
}

int Listing::addWritten(const Location& folder) {
    return forEachEntry(folder.written(),
                        [&](const dirent& entry) { return isOriginalInView(folder, entry.d_name) ? 0 : add(entry); });
}

int Listing::reserve(size_t bytes) {
    if (bytes <= capacity)
        return 0;
    const size_t larger = std::max(firstCapacity, 2 * bytes);
    const long address = records == nullptr ? kernel::call(SYS_mmap, nullptr, larger, PROT_READ | PROT_WRITE,
                                                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L)
                                            : kernel::call(SYS_mremap, records, capacity, larger, MREMAP_MAYMOVE);
    if (address < 0)
        return ENOMEM;
    records = reinterpret_cast<char*>(address);
    capacity = larger;
    return 0;
}

int Listing::add(const dirent& entry) {
    // Room for a whole dirent, since programs copy that much however short the name is.
    if (const int error = reserve(size + entry.d_reclen + sizeof(dirent)))
        return error;
    auto* record = static_cast<dirent*>(std::memcpy(records + size, &entry, entry.d_reclen));
    size += entry.d_reclen;
    record->d_off = static_cast<off_t>(size);
    names += isDots(entry.d_name) ? 0 : 1;
    return 0;
}

dirent* Listing::next() {
    if (position >= size)
        return nullptr;
    auto* entry = reinterpret_cast<dirent*>(records + position);
    position = entry->d_off;
    return entry;
}

const char* Listing::nextName() {
    while (const dirent* entry = next())
        if (!isDots(entry->d_name))
            return entry->d_name;
    return nullptr;
}

} // namespace sleuth::files
