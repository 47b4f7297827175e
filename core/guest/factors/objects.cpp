// Decides where Python's small objects lie, and with that the order of a set of them. Python's own pools would hand a
// run whatever gaps the fork server and the agent had left.

#include "core/guest/export.h"
#include "core/guest/factors/python_api.h"
#include "core/guest/factors/uses.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <random>

namespace sleuth::factors {
namespace {

constexpr std::size_t grain = 16;
/// Larger blocks are the poisoning allocator's, as they are with Python's pools.
constexpr std::size_t largestObject = 512;
constexpr std::size_t sizeCount = largestObject / grain;
constexpr std::size_t bytesForASize = std::size_t{2} << 30;
constexpr std::size_t slotsAtOnce = 64;
/// Below the heap and the moats, where nothing else lies. Only what is used is mapped, since scripts may limit
/// their address space.
constexpr std::uintptr_t region = 0x3000'0000'0000;
constexpr std::size_t bytesMappedAtOnce = std::size_t{256} << 10;

struct FreeSlot {
    FreeSlot* next;
};

struct Shelf {
    FreeSlot* free;
    std::size_t usedBytes;
    std::size_t mappedBytes;
    /// Its own, so that objects of other sizes do not move these.
    std::minstd_rand shuffler;
};

// The GIL guards these.
python::Allocator pythons;
std::array<Shelf, sizeCount> shelves;
bool shuffles = false;

/// `sizeCount` or more for a block that is not ours.
std::size_t shelfOf(const void* block) {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(block) - region;
    const std::size_t index = offset / bytesForASize;
    return index < sizeCount && offset % bytesForASize < shelves[index].mappedBytes ? index : sizeCount;
}

char* placeOn(std::size_t index, std::size_t offset) {
    return reinterpret_cast<char*>(region + index * bytesForASize + offset);
}

bool extend(std::size_t index) {
    Shelf& shelf = shelves[index];
    void* wanted = placeOn(index, shelf.mappedBytes);
    if (shelf.mappedBytes == bytesForASize || mmap(wanted, bytesMappedAtOnce, PROT_READ | PROT_WRITE,
                                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != wanted)
        return false;
    shelf.mappedBytes += bytesMappedAtOnce;
    return true;
}

void shelve(void* block, Shelf& shelf) {
    shelf.free = new (block) FreeSlot{shelf.free};
}

void restock(std::size_t index) {
    Shelf& shelf = shelves[index];
    const std::size_t size = (index + 1) * grain;
    std::array<std::size_t, slotsAtOnce> order{};
    std::iota(order.rbegin(), order.rend(), 0);
    const std::size_t start = shelf.usedBytes + (shuffles ? shelf.shuffler() % sizeCount * grain : 0);
    if (start + slotsAtOnce * size > shelf.mappedBytes && !extend(index))
        return;
    if (shuffles)
        std::shuffle(order.begin(), order.end(), shelf.shuffler);
    for (const std::size_t slot : order)
        shelve(placeOn(index, start + slot * size), shelf);
    shelf.usedBytes = start + slotsAtOnce * size;
}

/// Null if it is left to Python.
void* takeSlot(std::size_t size) {
    if (size == 0 || size > largestObject || isPaused())
        return nullptr;
    const std::size_t index = (size - 1) / grain;
    if (shelves[index].free == nullptr)
        restock(index);
    FreeSlot* slot = shelves[index].free;
    if (slot != nullptr)
        shelves[index].free = slot->next;
    return slot;
}

void* allocateObject(void*, std::size_t size) {
    void* slot = takeSlot(size);
    return slot ? slot : pythons.allocate(pythons.context, size);
}

void* allocateZeroedObject(void*, std::size_t count, std::size_t size) {
    void* slot = count <= largestObject && size <= largestObject ? takeSlot(count * size) : nullptr;
    return slot ? std::memset(slot, 0, count * size) : pythons.allocateZeroed(pythons.context, count, size);
}

void releaseObject(void*, void* block) {
    if (const std::size_t index = shelfOf(block); index < sizeCount)
        shelve(block, shelves[index]);
    else
        pythons.release(pythons.context, block);
}

void* reallocateObject(void*, void* block, std::size_t size) {
    const std::size_t index = shelfOf(block);
    if (index >= sizeCount)
        return pythons.reallocate(pythons.context, block, size);
    const std::size_t room = (index + 1) * grain;
    if (size <= room)
        return block;
    void* moved = allocateObject(nullptr, size);
    if (moved != nullptr) {
        std::memcpy(moved, block, room);
        shelve(block, shelves[index]);
    }
    return moved;
}

} // namespace

/// Does nothing where that place cannot be had. The run then logs no use of the factor.
SLEUTH_EXPORT void tensorsleuth_objects_place() {
    if (shelves[0].mappedBytes > 0 || !extend(0))
        return;
    static_cast<void>(use("addresses"));
    const std::uint32_t level = levelOf("addresses");
    shuffles = level != 0;
    for (Shelf& shelf : shelves)
        shelf.shuffler.seed(level * std::uint64_t{2'654'435'761});
    python::PyMem_GetAllocator(python::objectDomain, &pythons);
    python::Allocator ours{nullptr, allocateObject, allocateZeroedObject, reallocateObject, releaseObject};
    python::PyMem_SetAllocator(python::objectDomain, &ours);
}

} // namespace sleuth::factors
