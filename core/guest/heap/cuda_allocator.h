#pragma once

// An allocator for torch.cuda.memory.CUDAPluggableAllocator, with the fills, red zones, sites and quarantine that main
// memory has. It waits for the device at every step, so that no stream can overtake a fill.
// These do for its blocks what those of heap.h do, and nothing until the agent has started it.

#include <cstdint>

namespace sleuth::heap::cuda {

[[nodiscard]] bool isOurs(void* data);
[[nodiscard]] std::uint64_t keyOfSelectedBlock(void* data);
void checkAllBlocks();
void refillRedZonesFor(std::uint64_t site);

} // namespace sleuth::heap::cuda
