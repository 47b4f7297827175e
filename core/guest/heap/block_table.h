#pragma once

#include "core/guest/heap/block.h"

#include <span>

namespace sleuth::heap {

/// Blocks by address, in memory from mmap. The caller locks.
class BlockTable {
public:
    /// False if there is no memory to grow.
    [[nodiscard]] bool insert(const Block& block);
    /// The pointer lasts until the next insert or erase.
    [[nodiscard]] Block* find(const void* data);
    void erase(Block* block);

    /// Includes free slots.
    [[nodiscard]] std::span<Block> slots() { return {slots_, capacity_}; }

private:
    [[nodiscard]] std::size_t home(const void* data) const;
    void place(const Block& block);

    Block* slots_ = nullptr;
    std::size_t capacity_ = 0;
    std::size_t count_ = 0;
};

} // namespace sleuth::heap
