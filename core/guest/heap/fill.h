#pragma once

#include "core/guest/heap/block.h"
#include "core/guest/heap/plan.h"

namespace sleuth::heap {

// Random bytes follow from the block's seed, so two blocks hold different garbage and a repeated run holds the same.

void fillNewBlock(Plan& plan, const Block& block, std::uint32_t tag);
void fillFreedBlock(Plan& plan, const Block& block);
void fillRedZones(const Plan& plan, Block& block, std::uint64_t runningSite);
/// Gives `memory` what belongs at that offset from the block's start, in a red zone or in the moat.
void fillOutside(const Plan& plan, const Block& block, std::int64_t offset, std::span<std::byte> memory);

/// Reports to the plan if the red zones, or the data of a freed block, no longer hold their fill.
/// Only poisoned runs look: the commonest stray write is a zero.
void checkFills(Plan& plan, const Block& block);

} // namespace sleuth::heap
