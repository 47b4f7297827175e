#pragma once

#include <array>
#include <cstddef>
#include <cstring>

namespace sleuth::heap {

/// Freed blocks that wait to be handed out again, as they were left. Real allocators do this too, but by rules that
/// differ from one machine to the next. The caller locks.
class ReusableBlocks {
public:
    /// False if there is no room.
    [[nodiscard]] bool push(void* data, std::size_t size) {
        if (count_ == entries_.size())
            return false;
        entries_[count_++] = {data, size};
        return true;
    }

    /// The newest of that size, or null.
    [[nodiscard]] void* pop(std::size_t size) {
        for (std::size_t index = count_; index-- > 0;) {
            if (const Entry entry = entries_[index]; entry.size == size) {
                std::memmove(&entries_[index], entries_.data() + index + 1, (--count_ - index) * sizeof(Entry));
                return entry.data;
            }
        }
        return nullptr;
    }

private:
    struct Entry {
        void* data;
        std::size_t size;
    };

    std::array<Entry, 1024> entries_{};
    std::size_t count_ = 0;
};

} // namespace sleuth::heap
