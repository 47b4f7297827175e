#pragma once

// The words in which the inspector and the preloaded allocator speak of the heap.

#include <array>
#include <cstdint>

namespace sleuth::heap {

/// Those below 0x100 are a byte to repeat. pattern.h has the bytes of the ordinary values.
enum class Fill : std::uint16_t {
    Zero = 0x00,
    Nan = 0xFF,           ///< NaN in every float type, -1 in every integer.
    Large = 0x5A,         ///< 1.5e16 as float32: finite, and too large to vanish in a sum.
    LargeNegative = 0xDA, ///< For garbage that only meets a comparison or a minimum.
    Random = 0x100,
    Tagged = 0x200, ///< A float32 NaN whose payload names the block's site. Needs a selection.

    // Ordinary values, which pass tests of range as real leftovers do.
    NearOne = 0x300, ///< Between 0.5 and 2 in every float type, with last digits of the block's own.
    Ones,            ///< 1 in the widest integer type that fits the block.
    // Those two cannot give every element the same kind of value. These can, for one type or a few.
    Ones32,
    Ones16,
    Ones8 = 0x01,
    FloatsBelowOne = 0x3F, ///< 0.75 as float32 and bfloat16.
    DoublesBelowOne = 0x400,
    AboveOne,
};

[[nodiscard]] constexpr bool isOneByte(Fill fill) {
    return fill < Fill::Random;
}

/// Whether it differs from block to block, and so from run to run if they allocate differently.
[[nodiscard]] constexpr bool isSeeded(Fill fill) {
    return fill == Fill::Random || fill == Fill::NearOne;
}

struct Fills {
    Fill fresh = Fill::Zero;
    Fill redZone = Fill::Zero;
    Fill freed = Fill::Zero;

    bool operator==(const Fills&) const = default;
};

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
    /// Bytes of red zones and moats before this offset from a block's start hold zeros.
    std::int64_t redZoneFrom = INT64_MIN;
    /// Unless 0, the red zones hold zeros except while this line of Python runs.
    std::uint64_t redZoneSite = 0;
    /// Record the stacks at which the first selected block is allocated and freed, and of the first selected use.
    bool recordsStacks = false;
    /// Record the stack of the first access that reaches `fenceOffset` from the block's start, and end there.
    enum class Fence : std::uint8_t { None, AnyAccess, Writes } fence = Fence::None;
    std::int64_t fenceOffset = 0;
    /// New blocks from the first `sparedCount` of these sites hold zeros, so that what they hide can be seen.
    std::array<std::uint64_t, 8> spared{};
    std::uint32_t sparedCount = 0;

    bool operator==(const Selection&) const = default;
};

struct NativeFrame {
    /// An address inside the calling instruction, as the module's file numbers it.
    std::uint64_t address;
    std::array<char, 504> module;
};

/// The moments at which stacks are recorded: three in a block's life, the use of a factor that has sites, and a crash.
enum class Moment { Allocated, Freed, Touched, Used, Crashed };
inline constexpr int momentCount = 5;

struct SeenBlock {
    std::uint64_t site;
    std::uint64_t key;
    std::uint64_t size;
};

/// A red zone or a freed block no longer held its fill, or a moat was written to.
struct StrayWrite {
    SeenBlock block;
    /// Of the first changed byte, from the block's start.
    std::int64_t offset;
    bool afterFree;
    /// Such a write shows under any fill, the baseline's too.
    bool inMoat = false;
};

/// The first access to a page of a block's moat.
struct FarAccess {
    SeenBlock block;
    /// From the block's start: of the access, and of its page.
    std::int64_t offset;
    std::int64_t pageOffset;
    /// The site that was running, if sites were followed.
    std::uint64_t site;
};

/// Where moats fell short in a run.
struct MoatLimits {
    /// A tensor got none, because it was too large or there were too many.
    bool ranOut = false;
    /// The process could not reserve the address space.
    bool unavailable = false;
    /// Too many of their pages were touched, so the process crashed.
    bool overrun = false;
};

/// A block that holds a tensor was handed out or given back.
struct BlockUse {
    std::uint64_t site;
    std::uint64_t address;
    std::uint64_t size;
    std::uint32_t redZone;
    bool freed;
};

} // namespace sleuth::heap
