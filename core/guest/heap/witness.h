#pragma once

// Where a block comes from, and who frees or touches it. Used only under a selection, and for a crash.

#include "core/guest/heap/block.h"
#include "core/guest/heap/plan.h"

namespace sleuth::heap {

/// From now on sites are what the Python agent says, and each recorded moment raises `firstSignal` plus its number,
/// on which Python's faulthandler writes the Python stack. That works without the GIL, which torch releases.
void followPython(int firstSignal);
void enterSite(std::uint64_t site);

[[nodiscard]] std::uint64_t currentSite();

/// The code of the library that has this address.
[[nodiscard]] Interval codeAround(std::uintptr_t address);

/// Adds a selected block to the plan's report.
/// Returns the place of its site in the plan.
std::uint32_t noteSelected(Plan& plan, const Block& block);

/// The agent stands in for some of torch's operators. Between these calls, which nest, a recorded stack begins in the
/// dispatcher that called the agent, so that it names the operator as it would without.
void enterStandIn();
void leaveStandIn();

/// Does nothing if this moment has been recorded.
void recordStack(Plan& plan, Moment moment);

/// From now on, a crash is recorded before it ends the process, unless the program handles its signal. It then raises
/// `pythonSignal`, if that is not 0.
void witnessCrash(Plan& plan, int pythonSignal);

/// How far from the start of a page the block must lie, for the selection's fence to begin at the edge of one.
[[nodiscard]] std::size_t leadAtFence(const Selection& selection, const Block& block);
/// For a block without a moat: places it in a mapping of its own. False without memory.
[[nodiscard]] bool placeAtFence(Block& block, std::size_t lead);
/// Call when the block is filled.
void raiseFence(Plan& plan, const Block& block);
[[nodiscard]] bool isBehindFence(const void* address);

} // namespace sleuth::heap
