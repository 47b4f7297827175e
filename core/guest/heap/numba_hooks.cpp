// Numba keeps an array in one block with its bookkeeping and some padding, where a stray access meets no red zone.
// With this hook the elements get a block of their own.

#include "core/guest/export.h"
#include "core/guest/heap/heap.h"

namespace {

/// The first members of Numba's NRT_MemInfo.
struct NumbaMemory {
    std::size_t references;
    void (*destroy)(void* data, std::size_t size, void* context);
    void* context;
    void* data;
    std::size_t size;
};

NumbaMemory* (*allocateByNumba)(std::size_t) = nullptr;

NumbaMemory* allocateNumbaArray(std::size_t size, unsigned alignment) {
    void* data = sleuth::heap::allocate({.size = size, .alignment = alignment, .holdsTensor = true});
    NumbaMemory* memory = data ? allocateByNumba(0) : nullptr;
    if (!memory) {
        sleuth::heap::release(data);
        return nullptr;
    }
    memory->destroy = [](void* elements, std::size_t, void*) { sleuth::heap::release(elements); };
    memory->data = data;
    memory->size = size;
    return memory;
}

} // namespace

/// Takes NRT_MemInfo_alloc. Returns a stand-in for NRT_MemInfo_alloc_aligned, or null if this Numba's structure is
/// not the one above.
SLEUTH_EXPORT void* tensorsleuth_numba_array_allocator(NumbaMemory* (*allocate)(std::size_t)) {
    constexpr std::size_t sampleBytes = 24;
    const NumbaMemory* sample = allocate(sampleBytes);
    if (!sample || sample->references != 1 || sample->destroy || sample->data <= sample || sample->size != sampleBytes)
        return nullptr;
    allocateByNumba = allocate;
    return reinterpret_cast<void*>(allocateNumbaArray);
}
