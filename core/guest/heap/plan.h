#pragma once

// What the inspector and the preloaded allocator agree on. Both are built together, so it needs no version.

#include "core/guest/heap/terms.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

namespace sleuth::heap {

/// A file of this name in the run's folder, mapped by every process of the run.
inline constexpr const char* planFileName = "heap";

/// If set, the allocator hands everything to glibc. Under Valgrind our fills would make new blocks defined.
inline constexpr const char* offVariable = "TENSORSLEUTH_HEAP_OFF";

/// What the processes of a run append to. Entries past the capacity are counted and dropped.
template <typename Entry, std::uint32_t Capacity>
struct Log {
    std::uint32_t count;
    std::array<Entry, Capacity> slots;

    void add(const Entry& entry) {
        if (const std::uint32_t slot = std::atomic_ref(count)++; slot < Capacity)
            slots[slot] = entry;
    }

    [[nodiscard]] std::span<const Entry> entries() const { return {slots.data(), count < Capacity ? count : Capacity}; }
};

/// Written by the inspector.
struct Orders {
    Fills fills;
    bool selects = false;
    bool digsMoats = false;
    Selection selection;
    bool reusesBlocks = false;
    /// A block's key is its place among the tensors, or among the other blocks, since the orders were changed.
    bool keysCountBlocks = false;
};

/// How many pages of its moats a process may have in use. More are rather a runaway loop than a bad index.
inline constexpr std::uint32_t mostFarPages = 1000;

/// The inspector writes the orders and leaves the rest, which is the allocator's report, as zeros.
struct Plan {
    Orders orders;
    std::uint64_t partlyFilledBlocks;
    Log<StrayWrite, 16> strayWrites;
    Log<FarAccess, mostFarPages> farAccesses;
    MoatLimits moatLimits;
    /// These are kept under a selection only. The sites are a hash set, of each site plus one.
    std::array<std::uint64_t, 4096> sites;
    Log<SeenBlock, 2048> selectedBlocks;
    std::array<Log<NativeFrame, 64>, momentCount> stacks;
    Log<BlockUse, 2048> blockUses;
    /// The process whose stack is that of the moment `Crashed`.
    std::int32_t crashedProcess;
};

/// `Fill::Tagged` repeats these four bytes plus a site's place in `Plan::sites`. They are NaN as float32 and as
/// float64, and unlike any NaN that arithmetic makes. The Python agent knows them too.
inline constexpr std::uint32_t tagBase = 0x7FFA5000;
inline constexpr std::uint32_t tagCount = std::tuple_size_v<decltype(Plan::sites)>;

inline constexpr std::uint16_t narrowestRedZone = 512;
inline constexpr std::uint16_t widestRedZone = 32768;

/// Filling more would turn memory that a script only reserves into memory that it uses.
inline constexpr std::uint64_t largestFilledBytes = std::uint64_t{2} << 30;

} // namespace sleuth::heap
