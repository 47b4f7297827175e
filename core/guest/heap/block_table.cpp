#include "core/guest/heap/block_table.h"

#include <sys/mman.h>

namespace sleuth::heap {

std::size_t BlockTable::home(const void* data) const {
    return scramble(reinterpret_cast<std::uintptr_t>(data)) & (capacity_ - 1);
}

void BlockTable::place(const Block& block) {
    std::size_t slot = home(block.data);
    while (slots_[slot].data)
        slot = (slot + 1) & (capacity_ - 1);
    slots_[slot] = block;
}

bool BlockTable::insert(const Block& block) {
    if (2 * (count_ + 1) > capacity_) {
        const std::span<Block> old = slots();
        const std::size_t capacity = old.empty() ? 4096 : 2 * capacity_;
        void* memory = mmap(nullptr, capacity * sizeof(Block), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        if (memory == MAP_FAILED)
            return false;
        slots_ = static_cast<Block*>(memory);
        capacity_ = capacity;
        for (const Block& kept : old)
            if (kept.data)
                place(kept);
        if (!old.empty())
            munmap(old.data(), old.size_bytes());
    }
    place(block);
    ++count_;
    return true;
}

Block* BlockTable::find(const void* data) {
    if (count_ == 0)
        return nullptr;
    for (std::size_t slot = home(data); slots_[slot].data; slot = (slot + 1) & (capacity_ - 1))
        if (slots_[slot].data == data)
            return &slots_[slot];
    return nullptr;
}

void BlockTable::erase(Block* block) {
    // Later blocks of the same probe sequence move up, so that no tombstones pile up.
    const std::size_t mask = capacity_ - 1;
    auto hole = static_cast<std::size_t>(block - slots_);
    for (std::size_t slot = (hole + 1) & mask; slots_[slot].data; slot = (slot + 1) & mask) {
        if (((slot - home(slots_[slot].data)) & mask) >= ((slot - hole) & mask)) {
            slots_[hole] = slots_[slot];
            hole = slot;
        }
    }
    slots_[hole] = {};
    --count_;
}

} // namespace sleuth::heap
