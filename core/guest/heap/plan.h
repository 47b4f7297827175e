#pragma once

// What the inspector and the preloaded allocator agree on. Both are built together, so it needs no version.

#include <array>
#include <cstdint>
#include <span>

namespace sleuth::heap {

/// A byte to repeat, or seeded random bytes.
enum class Fill : std::uint16_t {
    Zero = 0x00,
    Nan = 0xFF,           ///< NaN in every float type, -1 in every integer.
    Large = 0x5A,         ///< 1.5e16 as float32: finite, and too large to vanish in a sum.
    LargeNegative = 0xDA, ///< For garbage that only meets a comparison or a minimum.
    Random = 0x100,
};

struct Fills {
    Fill fresh = Fill::Zero;
    Fill redZone = Fill::Zero;
    Fill freed = Fill::Zero;

    bool operator==(const Fills&) const = default;
};

/// A file of this name in the run's folder, mapped by every process of the run.
inline constexpr const char* planFileName = "heap";

/// If set, the allocator hands everything to glibc. Under Valgrind our fills would make new blocks defined.
inline constexpr const char* offVariable = "TENSORSLEUTH_HEAP_OFF";

/// Closed at both ends.
struct Interval {
    std::uint64_t first = 0;
    std::uint64_t last = UINT64_MAX;

    [[nodiscard]] bool contains(std::uint64_t value) const { return first <= value && value <= last; }
    bool operator==(const Interval&) const = default;
};

/// Keys of blocks that hold tensors lie below this, and all others from it on.
inline constexpr std::uint64_t firstPlainKey = std::uint64_t{1} << 63;

/// Narrows the fills to some blocks, to find the one behind a finding. All other memory holds zeros.
struct Selection {
    /// A block's site is the user's line that was running when it was allocated. In a native program it is
    /// the chain of calls within the executable.
    Interval sites;
    /// A block's key follows from its site, its size, and how many such blocks came before it.
    Interval keys;
    /// Red zone bytes before this offset from a block's start hold zeros.
    std::int64_t redZoneFrom = INT64_MIN;
    /// Unless 0, the red zones hold zeros except while this line of Python runs.
    std::uint64_t redZoneSite = 0;
    /// Record the stacks at which the first selected block is allocated and freed.
    bool recordsStacks = false;
    /// Record the stack of the first access that reaches `fenceOffset` from the block's start, and end there.
    enum class Fence : std::uint8_t { None, AnyAccess, Writes } fence = Fence::None;
    std::int64_t fenceOffset = 0;

    bool operator==(const Selection&) const = default;
};

/// What the processes of a run append to. Entries past the capacity are counted and dropped.
template <typename Entry, std::uint32_t Capacity>
struct Log {
    std::uint32_t count;
    std::array<Entry, Capacity> slots;

    [[nodiscard]] std::span<const Entry> entries() const { return {slots.data(), count < Capacity ? count : Capacity}; }
};

struct NativeFrame {
    /// An address inside the calling instruction, as the module's file numbers it.
    std::uint64_t address;
    std::array<char, 504> module;
};

/// The moments in a block's life at which stacks are recorded.
enum class Moment { Allocated, Freed, Touched };
inline constexpr int momentCount = 3;

struct SeenBlock {
    std::uint64_t site;
    std::uint64_t key;
    std::uint64_t size;
};

/// A red zone or a freed block no longer held its fill.
struct StrayWrite {
    SeenBlock block;
    /// Of the first changed byte, from the block's start.
    std::int64_t offset;
    bool afterFree;
};

/// Written by the inspector.
struct Orders {
    Fills fills;
    bool selects = false;
    Selection selection;
};

/// The inspector writes the orders and leaves the rest, which is the allocator's report, as zeros.
struct Plan {
    Orders orders;
    std::uint64_t partlyFilledBlocks;
    Log<StrayWrite, 16> strayWrites;
    /// These are kept under a selection only. The sites are a hash set, of each site plus one.
    std::array<std::uint64_t, 4096> sites;
    Log<SeenBlock, 2048> selectedBlocks;
    std::array<Log<NativeFrame, 64>, momentCount> stacks;
};

inline constexpr std::uint16_t narrowestRedZone = 512;
inline constexpr std::uint16_t widestRedZone = 32768;

/// Filling more would turn memory that a script only reserves into memory that it uses.
inline constexpr std::uint64_t largestFilledBytes = std::uint64_t{2} << 30;

} // namespace sleuth::heap
