#pragma once

#include "core/guest/heap/block.h"
#include "core/guest/heap/plan.h"

namespace sleuth::heap {

// Random bytes follow from the block's seed, so two blocks hold different garbage and a repeated run holds the same.

/// How much of the block gets a fill. If that is not all of it, the plan's report says so.
[[nodiscard]] std::size_t countFilledBytes(Plan& plan, const Block& block, Fill fill);

void fillNewBlock(Plan& plan, const Block& block, std::uint32_t tag);
/// Gives `memory` what the start of that block would hold.
void fillLikeNewBlock(const Plan& plan, const Block& block, std::uint32_t tag, std::span<std::byte> memory);
void fillFreedBlock(Plan& plan, const Block& block);
void fillRedZones(const Plan& plan, Block& block, std::uint64_t runningSite);
/// Gives `memory` what belongs at that offset from the block's start, in a red zone or in the moat.
void fillOutside(const Plan& plan, const Block& block, std::int64_t offset, std::span<std::byte> memory);

/// Reports to the plan if the red zones, or the data of a freed block, no longer hold their fill.
/// Only poisoned runs look: the commonest stray write is a zero.
void checkFills(Plan& plan, const Block& block);

} // namespace sleuth::heap
