#pragma once

// Where in main memory a block lies: in a moat, against a fence, or in glibc's heap.

#include "core/guest/heap/block.h"

namespace sleuth::heap {

/// Sets the block's address. False without memory.
[[nodiscard]] bool place(Plan& current, Block& block, std::size_t alignment, bool cleared);

/// For these two the caller locks.
void giveBack(const Block& block);
void refillMoatOf(const Block& block);

/// Gives up the moats' address space. Later tensors have only red zones.
void abandonMoats();

} // namespace sleuth::heap
