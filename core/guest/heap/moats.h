#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace sleuth::heap {

/// Makes pages inaccessible and gives their memory back, but keeps their addresses reserved.
void closePages(std::span<std::byte> pages);

/// One reservation of address space, cut into slots. A slot is inaccessible but for an island, which holds one block
/// and its red zones. Islands are used again as they are, since page faults cost more than fills. The caller locks.
class Moats {
public:
    /// The start of an island of whole pages, or null if there is none to be had. `cleared` ones hold zeros.
    [[nodiscard]] std::byte* take(std::size_t bytes, bool cleared, std::size_t lead);
    void giveBack(const std::byte* island);

    /// Where the block starts whose slot has this address: `lead` bytes into its island. Null if there is none.
    [[nodiscard]] std::byte* blockNear(const void* address) const;

    /// Returns the address space to the system, but for the islands in use.
    void abandon();
    [[nodiscard]] bool isAbandoned() const { return isAbandoned_; }

private:
    /// Slots are counted from 1, so that all this starts as zeros.
    struct Slot {
        std::uint32_t pages = 0;
        std::uint32_t lead = 0;
        std::uint32_t next = 0;
        bool isTaken = false;
    };

    /// Idle islands of about one size, the last to be given back first.
    struct Shelf {
        std::uint32_t first = 0;
        std::uint64_t lastAsked = 0;
    };

    bool reserve();
    [[nodiscard]] std::byte* islandOf(std::uint32_t slot) const;
    [[nodiscard]] std::uint32_t slotAt(const void* address) const;
    [[nodiscard]] Shelf& shelfFor(std::uint32_t pages);
    [[nodiscard]] std::uint32_t popIdle(std::uint32_t& link);
    [[nodiscard]] std::uint32_t takeIdle(std::uint32_t pages);
    [[nodiscard]] std::uint32_t takeEmpty();
    bool resize(std::uint32_t slot, std::uint32_t pages);
    void drain(std::uint32_t slot);
    bool drainStalest();

    static constexpr std::uint32_t mostSlots = 16384;

    std::byte* start_ = nullptr;
    bool isAbandoned_ = false;
    std::uint32_t capacity_ = 0;
    std::uint32_t everUsed_ = 0;
    std::uint32_t firstEmpty_ = 0;
    std::uint32_t takenSinglePages_ = 0;
    std::size_t takenPages_ = 0;
    std::size_t peakPages_ = 0;
    std::size_t idlePages_ = 0;
    std::uint64_t askings_ = 0;
    std::array<Shelf, 160> shelves_{};
    std::array<Slot, mostSlots + 1> slots_{};
};

} // namespace sleuth::heap
