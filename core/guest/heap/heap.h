#pragma once

// The preloaded allocator. This code runs inside other people's malloc calls, so it must not allocate,
// throw, or need a constructor to have run. Until `start` it hands everything to glibc: a fork server
// imports torch at full speed, and each of its children starts with a plan of its own.

#include "core/guest/heap/plan.h"

#include <cstddef>
#include <cstdint>

namespace sleuth::heap {

struct Request {
    std::size_t size = 0;
    /// A power of two, or 0 for malloc's own.
    std::size_t alignment = 0;
    bool zeroed = false;
    /// Widely aligned blocks, NumPy's and Numba's. They get moats, and come in a steadier order than other blocks.
    bool holdsTensor = false;
};

/// Maps the plan in a run's folder. Returns 0 or an errno.
int start(const char* runFolder);

/// While a thread is paused its new blocks are glibc's own. Pauses nest.
void pause();
void resume();
[[nodiscard]] bool isPaused();

/// From now on only this many small tensors, and as many other small blocks, get the whole quarantine. The rest wait
/// briefly, which halves the time of a loop over small arrays.
void rationQuarantine(std::int64_t blocks);

[[nodiscard]] void* allocate(const Request& request);
[[nodiscard]] void* reallocate(void* data, const Request& request);
void release(void* data);
/// Whether a block with red zones begins there.
[[nodiscard]] bool isOurs(void* data);
[[nodiscard]] std::size_t usableSize(void* data);

/// Looks for stray writes around every block, and into those in quarantine.
void checkAllBlocks();

/// For a process that tries one call after another. Empties the quarantines, and returns how many stray writes were
/// found since the last change. Blocks that outlive a change are not checked again.
std::uint32_t changeOrders(const Orders& orders);

/// Null before `start`, and where the allocator is switched off.
[[nodiscard]] Plan* startedPlan();

/// For a selection whose red zones are poisoned while one site runs.
void refillRedZonesFor(std::uint64_t site);

/// 0 unless a selected block begins there.
[[nodiscard]] std::uint64_t keyOfSelectedBlock(void* data);

} // namespace sleuth::heap
