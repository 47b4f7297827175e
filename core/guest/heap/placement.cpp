#include "core/guest/heap/placement.h"

#include "core/guest/heap/far_pages.h"
#include "core/guest/heap/faults.h"
#include "core/guest/heap/glibc.h"
#include "core/guest/heap/heap.h"
#include "core/guest/heap/moats.h"
#include "core/guest/heap/registry.h"
#include "core/guest/heap/selection.h"
#include "core/guest/heap/witness.h"

#include <cerrno>

namespace sleuth::heap {
namespace {

constinit Moats moats;
constinit FarPages farPages;

bool placeInHeap(Block& block, std::size_t alignment, bool cleared) {
    const std::size_t total = alignment + block.size + 2 * std::size_t{block.redZone()};
    auto* base = static_cast<std::byte*>(cleared ? __libc_calloc(1, total) : __libc_malloc(total));
    if (!base)
        return false;
    const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(base + block.redZone()) & (alignment - 1);
    block.lead = static_cast<std::uint32_t>(block.redZone() + alignment - misalignment);
    block.data = base + block.lead;
    return true;
}

bool serveFaultInMoat(void* address) {
    if (holdsLock || isBehindFence(address))
        return false;
    Plan& current = *startedPlan();
    const std::uint64_t runningSite = siteUnder(current.orders);
    const Lock lock;
    const void* data = moats.blockNear(address);
    const Block* block = data ? blocks.find(data) : nullptr;
    return block && farPages.serve(current, *block, static_cast<std::byte*>(address), runningSite);
}

/// `lead` is a multiple of the alignment, unless the block is to lie against a fence.
bool placeInMoat(Plan& current, Block& block, std::size_t lead, bool cleared) {
    const int savedError = errno;
    const Lock lock;
    std::byte* island = moats.take(roundUp(lead + block.size + block.redZone(), pageBytes()), cleared, lead);
    errno = savedError;
    if (!island) {
        (moats.isAbandoned() ? current.moatLimits.unavailable : current.moatLimits.ranOut) = true;
        return false;
    }
    serveFaultsFirst(serveFaultInMoat);
    block.moated = true;
    block.lead = static_cast<std::uint32_t>(lead);
    block.data = island + lead;
    return true;
}

} // namespace

bool place(Plan& current, Block& block, std::size_t alignment, bool cleared) {
    const Orders& orders = current.orders;
    block.fenced = block.selected && orders.selection.fence != Selection::Fence::None;
    const std::size_t lead = block.fenced ? leadAtFence(orders.selection, block) : roundUp(block.redZone(), alignment);
    if (orders.digsMoats && block.holdsTensor && alignment <= pageBytes() && placeInMoat(current, block, lead, cleared))
        return true;
    return block.fenced ? placeAtFence(block, lead) : placeInHeap(block, alignment, cleared);
}

void giveBack(const Block& block) {
    if (!block.moated)
        return __libc_free(block.data - block.lead);
    farPages.closeAllOf(block);
    moats.giveBack(block.data - block.lead);
}

void refillMoatOf(const Block& block) {
    farPages.closeUnwrittenOf(block);
}

void abandonMoats() {
    const Lock lock;
    moats.abandon();
    farPages.forget();
}

} // namespace sleuth::heap
