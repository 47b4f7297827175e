// Preloaded, this gives torch's CPU tensors an allocator that never calls malloc, as its static mimalloc does on
// AArch64. Like any real one, it packs blocks side by side and hands a freed one out again as it was left.

#include <sys/mman.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace c10 {
namespace {

constexpr std::size_t bytesForASize = std::size_t{4} << 30;
constexpr std::size_t leastBytes = 64;

struct Shelf {
    void* freed = nullptr;
    std::size_t usedBytes = 0;
};

std::mutex mutex;
/// For each power of two.
std::array<Shelf, 32> shelves;

char* pool() {
    static void* const start = mmap(nullptr, shelves.size() * bytesForASize, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return static_cast<char*>(start);
}

} // namespace

void* alloc_cpu(std::size_t bytes) { // NOLINT(readability-identifier-naming)
    if (bytes == 0)
        return nullptr;
    const std::size_t index = std::bit_width((bytes < leastBytes ? leastBytes : bytes) - 1);
    const std::lock_guard lock(mutex);
    Shelf& shelf = shelves.at(index);
    if (void* block = shelf.freed) {
        shelf.freed = *static_cast<void**>(block);
        *static_cast<void**>(block) = nullptr;
        return block;
    }
    shelf.usedBytes += std::size_t{1} << index;
    return pool() + index * bytesForASize + shelf.usedBytes;
}

void free_cpu(void* block) { // NOLINT(readability-identifier-naming)
    if (!block)
        return;
    const std::lock_guard lock(mutex);
    Shelf& shelf = shelves.at(static_cast<std::size_t>(static_cast<char*>(block) - pool()) / bytesForASize);
    *static_cast<void**>(block) = shelf.freed;
    shelf.freed = block;
}

} // namespace c10
