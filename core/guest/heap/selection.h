#pragma once

// Tells blocks apart in the same way in every run, and decides which of them get the run's fills.

#include "core/guest/heap/block.h"

namespace sleuth::heap {

/// 0 unless the run has a selection.
[[nodiscard]] std::uint64_t siteUnder(const Orders& orders);

/// Gives the block its site and key, and with them its place in or outside the selection.
void identify(const Orders& orders, Block& block);
/// See `Orders::keysCountBlocks`.
void restartKeys();

[[nodiscard]] Fill freshFillOf(const Orders& orders, const Block& block);

/// Reports a selected block to the inspector, and returns the tag of its site.
std::uint32_t enrol(Plan& current, const Block& block);

/// Records the stack, if the selection asks for that.
void witness(Plan& current, bool selected, Moment moment);

/// For core/guest/factors.
[[nodiscard]] std::uint64_t siteOfUse();
void witnessUse();

/// Whether the address lies in the block that was last selected.
[[nodiscard]] bool isInSelectedBlock(const void* address);

} // namespace sleuth::heap
