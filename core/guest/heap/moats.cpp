#include "core/guest/heap/moats.h"

#include "core/guest/heap/block.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace sleuth::heap {
namespace {

constexpr std::size_t slotBytes = std::size_t{2} << 30;
/// Most bad indices are too large, and not negative.
constexpr std::size_t bytesBeforeIsland = slotBytes / 4;
constexpr std::size_t largestIslandBytes = slotBytes / 2;
/// Idle islands serve only their own size, so a training step needs more memory than it has in use at any time. It may
/// have half as much again, and this. Larger islands are given back at once.
constexpr std::size_t spareBytes = std::size_t{128} << 20;
constexpr std::uint32_t fewestSlots = 16;

void* mapClosed(void* address, std::size_t bytes) {
    void* mapped = mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0), -1, 0);
    if (mapped == MAP_FAILED)
        return nullptr;
    madvise(mapped, bytes, MADV_DONTDUMP); // Else a crash would write a core file of terabytes.
    return mapped;
}

/// With system calls of its own, since the file view's `open` may allocate.
std::uint32_t mostMappings() {
    std::array<char, 16> text{};
    const long file = syscall(SYS_openat, AT_FDCWD, "/proc/sys/vm/max_map_count", O_RDONLY | O_CLOEXEC);
    const bool isRead = file >= 0 && syscall(SYS_read, file, text.data(), text.size() - 1) > 0;
    if (file >= 0)
        syscall(SYS_close, file);
    return isRead ? static_cast<std::uint32_t>(std::strtoul(text.data(), nullptr, 10)) : 65530;
}

} // namespace

void closePages(std::span<std::byte> pages) {
    mapClosed(pages.data(), pages.size());
}

bool Moats::reserve() {
    // Under `ulimit -v`, whatever we reserved would be missing for the program.
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY) {
        // A slot takes two mappings, and half of them all are left to the program.
        for (capacity_ = std::min(mostSlots, mostMappings() / 4); capacity_ >= fewestSlots; capacity_ /= 4)
            if (start_ = static_cast<std::byte*>(mapClosed(nullptr, capacity_ * slotBytes)); start_)
                return true;
    }
    isAbandoned_ = true;
    return false;
}

std::byte* Moats::islandOf(std::uint32_t slot) const {
    // Staggered, or all islands would compete for the same few entries of the TLB.
    return start_ + (slot - 1) * slotBytes + bytesBeforeIsland + slot * 37 % 256 * pageBytes();
}

std::uint32_t Moats::slotAt(const void* address) const {
    const std::size_t index =
        (reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start_)) / slotBytes;
    return index < everUsed_ ? static_cast<std::uint32_t>(index + 1) : 0;
}

Moats::Shelf& Moats::shelfFor(std::uint32_t pages) {
    // Eight to each doubling.
    const auto shift = static_cast<std::uint32_t>(std::bit_width(pages >> 4));
    return shelves_[8 * shift + (pages >> shift)];
}

std::uint32_t Moats::popIdle(std::uint32_t& link) {
    const std::uint32_t slot = link;
    link = slots_[slot].next;
    idlePages_ -= slots_[slot].pages;
    return slot;
}

std::uint32_t Moats::takeIdle(std::uint32_t pages) {
    constexpr int mostTried = 32;
    Shelf& shelf = shelfFor(pages);
    shelf.lastAsked = ++askings_;
    std::uint32_t* link = &shelf.first;
    for (int tried = 0; *link != 0 && tried < mostTried; ++tried, link = &slots_[*link].next)
        if (slots_[*link].pages == pages)
            return popIdle(*link);
    return shelf.first == 0 ? 0 : popIdle(shelf.first);
}

std::uint32_t Moats::takeEmpty() {
    if (firstEmpty_ == 0 && everUsed_ < capacity_)
        return ++everUsed_;
    if (firstEmpty_ == 0 && !drainStalest())
        return 0;
    return std::exchange(firstEmpty_, slots_[firstEmpty_].next);
}

bool Moats::resize(std::uint32_t slot, std::uint32_t pages) {
    const std::size_t before = slots_[slot].pages * pageBytes();
    const std::size_t after = pages * pageBytes();
    if (after < before)
        closePages({islandOf(slot) + after, before - after});
    else if (after > before && mprotect(islandOf(slot) + before, after - before, PROT_READ | PROT_WRITE) != 0)
        return false;
    slots_[slot].pages = pages;
    return true;
}

void Moats::drain(std::uint32_t slot) {
    resize(slot, 0);
    slots_[slot].next = std::exchange(firstEmpty_, slot);
}

bool Moats::drainStalest() {
    Shelf& stalest = *std::ranges::min_element(
        shelves_, {}, [](const Shelf& shelf) { return shelf.first == 0 ? UINT64_MAX : shelf.lastAsked; });
    if (stalest.first == 0)
        return false;
    drain(popIdle(stalest.first));
    return true;
}

std::byte* Moats::take(std::size_t bytes, bool cleared, std::size_t lead) {
    if (isAbandoned_ || bytes > largestIslandBytes || (!start_ && !reserve()))
        return nullptr;
    const auto pages = static_cast<std::uint32_t>(bytes / pageBytes());
    // A long list of small tensors must leave slots for the others.
    if (pages == 1 && takenSinglePages_ >= capacity_ - capacity_ / 4)
        return nullptr;
    std::uint32_t slot = cleared ? 0 : takeIdle(pages);
    if (slot == 0 && (slot = takeEmpty()) == 0)
        return nullptr;
    if (!resize(slot, pages)) {
        drain(slot);
        return nullptr;
    }
    slots_[slot].isTaken = true;
    slots_[slot].lead = static_cast<std::uint32_t>(lead);
    takenSinglePages_ += pages == 1 ? 1 : 0;
    peakPages_ = std::max(peakPages_, takenPages_ += pages);
    while (takenPages_ + idlePages_ > peakPages_ + peakPages_ / 2 + spareBytes / pageBytes())
        drainStalest();
    return islandOf(slot);
}

void Moats::giveBack(const std::byte* island) {
    const std::uint32_t slot = slotAt(island);
    const std::uint32_t pages = slots_[slot].pages;
    slots_[slot].isTaken = false;
    takenSinglePages_ -= pages == 1 ? 1 : 0;
    takenPages_ -= pages;
    if (isAbandoned_) {
        munmap(islandOf(slot), pages * pageBytes());
    } else if (pages * pageBytes() > spareBytes) {
        drain(slot);
    } else {
        slots_[slot].next = std::exchange(shelfFor(pages).first, slot);
        idlePages_ += pages;
    }
}

std::byte* Moats::blockNear(const void* address) const {
    const std::uint32_t slot = isAbandoned_ ? 0 : slotAt(address);
    return slots_[slot].isTaken ? islandOf(slot) + slots_[slot].lead : nullptr;
}

void Moats::abandon() {
    if (std::exchange(isAbandoned_, true) || !start_)
        return;
    std::byte* from = start_;
    for (std::uint32_t slot = 1; slot <= everUsed_; ++slot) {
        if (!slots_[slot].isTaken)
            continue;
        munmap(from, static_cast<std::size_t>(islandOf(slot) - from));
        from = islandOf(slot) + slots_[slot].pages * pageBytes();
    }
    munmap(from, static_cast<std::size_t>(start_ + capacity_ * slotBytes - from));
}

} // namespace sleuth::heap
