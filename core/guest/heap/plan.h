#pragma once

// What the inspector and the preloaded allocator agree on. Both are built together, so it needs no version.

#include <cstdint>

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

struct Plan {
    Fills fills;
    /// Written by the allocator.
    std::uint64_t partlyFilledBlocks = 0;
};

/// Filling more would turn memory that a script only reserves into memory that it uses.
inline constexpr std::uint64_t largestFilledBytes = std::uint64_t{2} << 30;

} // namespace sleuth::heap
