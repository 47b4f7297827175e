// For a tensor from another allocator, which the agent fills itself: see pins/empty_tensors.py there. Its block gets a
// site and a key as one of ours does, so that the same search finds its line.

#include "core/guest/export.h"
#include "core/guest/heap/fill.h"
#include "core/guest/heap/heap.h"
#include "core/guest/heap/selection.h"
#include "core/guest/heap/witness.h"

namespace sleuth::heap {

/// The agent has this structure too.
struct ForeignBlock {
    std::uint64_t size;
    std::uint64_t filledBytes;
    std::uint64_t key;
    std::uint32_t seed;
    std::uint32_t tag;
    /// What every byte is to hold, or -1 for a fill that `tensorsleuth_heap_write_foreign_fill` must write.
    std::int32_t byte;
    /// Only in a run that has a selection.
    bool isSelected;
};

/// Takes the size, and sets the rest.
SLEUTH_EXPORT void tensorsleuth_heap_adopt(ForeignBlock* foreign) {
    Plan& current = *startedPlan();
    Block block{.size = foreign->size, .holdsTensor = true};
    identify(current.orders, block);
    const Fill fill = freshFillOf(current.orders, block);
    *foreign = {.size = block.size,
                .filledBytes = countFilledBytes(current, block, fill),
                .key = block.key,
                .seed = block.seed,
                .tag = enrol(current, block),
                .byte = isOneByte(fill) ? static_cast<int>(fill) : -1,
                .isSelected = current.orders.selects && block.selected};
    witness(current, block.selected, Moment::Allocated);
}

/// Writes the first bytes of the block's fill.
SLEUTH_EXPORT void tensorsleuth_heap_write_foreign_fill(const ForeignBlock* foreign, std::byte* memory,
                                                        std::size_t bytes) {
    fillLikeNewBlock(*startedPlan(), {.size = foreign->size, .seed = foreign->seed}, foreign->tag, {memory, bytes});
}

SLEUTH_EXPORT void tensorsleuth_heap_enter_stand_in() {
    enterStandIn();
}

SLEUTH_EXPORT void tensorsleuth_heap_leave_stand_in() {
    leaveStandIn();
}

} // namespace sleuth::heap
