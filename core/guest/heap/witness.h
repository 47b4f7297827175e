#pragma once

// Where a block comes from, and who frees or touches it. Used only under a selection.

#include "core/guest/heap/block.h"
#include "core/guest/heap/plan.h"

namespace sleuth::heap {

/// From now on sites are what the Python agent says, and each recorded moment raises `firstSignal` plus its number,
/// on which Python's faulthandler writes the Python stack. That works without the GIL, which torch releases.
void followPython(int firstSignal);
void enterSite(std::uint64_t site);

[[nodiscard]] std::uint64_t currentSite();

/// Adds a selected block to the plan's report.
/// Returns the place of its site in the plan.
std::uint32_t noteSelected(Plan& plan, const Block& block);

/// Does nothing if this moment has been recorded.
void recordStack(Plan& plan, Moment moment);

/// From now on, a crash is recorded as the moment `Touched` before it ends the process.
void witnessCrash(Plan& plan);

/// Places the block in a mapping of its own, with the selection's fence at a page's edge. False without memory.
[[nodiscard]] bool placeAtFence(const Selection& selection, Block& block);
/// Call when the block is filled.
void raiseFence(Plan& plan, const Block& block);

} // namespace sleuth::heap
