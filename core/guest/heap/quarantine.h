#pragma once

#include <array>
#include <cstddef>

namespace sleuth::heap {

/// Freed blocks in the order of freeing. While one waits here its memory is not reused, so a stale pointer
/// reads the freed fill and not a neighbour's data. The caller locks.
template <std::size_t MaxBlocks, std::size_t MaxBytes>
class Quarantine {
public:
    /// Call `popExcess` until it gives null before the lock is released.
    void push(void* data, std::size_t bytes) {
        entries_[(oldest_ + count_++) % entries_.size()] = {data, bytes};
        bytes_ += bytes;
    }

    /// The newest block always stays, however large.
    [[nodiscard]] void* popExcess() {
        return count_ <= 1 || (count_ < MaxBlocks && bytes_ <= MaxBytes) ? nullptr : popOldest();
    }

    [[nodiscard]] void* popOldest() {
        if (count_ == 0)
            return nullptr;
        const Entry entry = entries_[oldest_];
        oldest_ = (oldest_ + 1) % entries_.size();
        --count_;
        bytes_ -= entry.bytes;
        return entry.data;
    }

private:
    struct Entry {
        void* data;
        std::size_t bytes;
    };

    std::array<Entry, MaxBlocks> entries_{};
    std::size_t oldest_ = 0;
    std::size_t count_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace sleuth::heap
