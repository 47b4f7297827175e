#include "core/guest/heap/selection.h"

#include "core/guest/heap/heap.h"
#include "core/guest/heap/registry.h"
#include "core/guest/heap/witness.h"

#include <algorithm>
#include <atomic>

namespace sleuth::heap {
namespace {

/// How many blocks of each site and size there have been. Those that collide share a count.
std::array<std::array<std::atomic<std::uint32_t>, 65536>, 2> countsBySize;
/// See `Orders::keysCountBlocks`.
std::array<std::atomic<std::uint64_t>, 2> countsSinceChange;

bool isSpared(const Selection& selection, const Block& block) {
    return std::ranges::count(std::span(selection.spared).first(selection.sparedCount), block.site) > 0;
}

} // namespace

std::uint64_t siteUnder(const Orders& orders) {
    if (!orders.selects)
        return 0;
    pause(); // The unwinder may allocate.
    const std::uint64_t site = currentSite();
    resume();
    return site;
}

void identify(const Orders& orders, Block& block) {
    block.site = siteUnder(orders);
    const auto nextOf = [&block](std::uint64_t kind) {
        auto& counts = countsBySize[block.holdsTensor];
        return scramble(kind + ++counts[kind % counts.size()]);
    };
    const std::uint64_t bySize = nextOf(scramble(block.size));
    const std::uint64_t bySite = orders.selects ? nextOf(scramble(scramble(~block.site) + block.size)) : bySize;
    block.seed = static_cast<std::uint32_t>(bySize);
    block.key = orders.keysCountBlocks ? countsSinceChange[block.holdsTensor]++ : bySite >> 1;
    block.key |= block.holdsTensor ? 0 : firstPlainKey;
    block.selected = orders.selection.sites.contains(block.site) && orders.selection.keys.contains(block.key);
}

void restartKeys() {
    for (auto& count : countsSinceChange)
        count = 0;
}

Fill freshFillOf(const Orders& orders, const Block& block) {
    return block.selected && !isSpared(orders.selection, block) ? orders.fills.fresh : Fill::Zero;
}

std::uint32_t enrol(Plan& current, const Block& block) {
    return current.orders.selects && block.selected ? noteSelected(current, block) : 0;
}

void witness(Plan& current, bool selected, Moment moment) {
    if (!selected || !current.orders.selection.recordsStacks)
        return;
    pause();
    recordStack(current, moment);
    resume();
}

std::uint64_t siteOfUse() {
    const Plan* current = startedPlan();
    return current ? siteUnder(current->orders) : 0;
}

void witnessUse() {
    if (Plan* current = startedPlan())
        witness(*current, current->orders.selects, Moment::Used);
}

bool isInSelectedBlock(const void* address) {
    const Lock lock;
    return address >= lastSelected.data() && address < lastSelected.data() + lastSelected.size();
}

} // namespace sleuth::heap
