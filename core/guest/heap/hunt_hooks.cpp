// What a hunt asks of the allocator: other fills for every call, within one process.

#include "core/guest/export.h"
#include "core/guest/heap/heap.h"

namespace heap = sleuth::heap;

/// Only blocks with keys from `firstKey` to `lastKey` get the fills. If that is one block, its stack is recorded.
SLEUTH_EXPORT std::uint32_t tensorsleuth_heap_change(heap::Fill fresh, heap::Fill redZone, heap::Fill freed,
                                                     std::uint64_t firstKey, std::uint64_t lastKey) {
    return heap::changeOrders({.fills = {fresh, redZone, freed},
                               .selection = {.keys = {firstKey, lastKey}, .recordsStacks = firstKey == lastKey},
                               .keysCountBlocks = true});
}

/// The module of a frame of a recorded stack. Null past the last frame.
SLEUTH_EXPORT const char* tensorsleuth_heap_frame(std::size_t moment, std::size_t index, std::uint64_t* address) {
    const auto stack = heap::startedPlan()->stacks[moment].entries();
    if (index >= stack.size())
        return nullptr;
    *address = stack[index].address;
    return stack[index].module.data();
}
