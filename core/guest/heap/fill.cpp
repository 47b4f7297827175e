#include "core/guest/heap/fill.h"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace sleuth::heap {
namespace {

/// A tagged fill repeats `seed`.
void writeFill(std::span<std::byte> memory, Fill fill, std::uint64_t seed) {
    if (fill != Fill::Random && fill != Fill::Tagged) {
        std::memset(memory.data(), static_cast<int>(fill), memory.size());
        return;
    }
    const auto nextWord = [&] { return fill == Fill::Tagged ? seed : scramble(seed += 0x9E3779B97F4A7C15); };
    std::size_t offset = 0;
    for (; offset + sizeof(std::uint64_t) <= memory.size(); offset += sizeof(std::uint64_t)) {
        const std::uint64_t word = nextWord();
        std::memcpy(memory.data() + offset, &word, sizeof word);
    }
    const std::uint64_t last = nextWord();
    std::memcpy(memory.data() + offset, &last, memory.size() - offset);
}

Fills fillsOf(const Plan& plan, const Block& block) {
    return block.selected ? plan.orders.fills : Fills{};
}

std::span<std::byte> filledData(const Block& block) {
    return {block.data, std::min<std::size_t>(block.size, largestFilledBytes)};
}

std::array<std::span<std::byte>, 2> redZonesOf(const Block& block) {
    return {{{block.data - block.redZone, block.redZone}, {block.data + block.size, block.redZone}}};
}

void fillData(Plan& plan, const Block& block, Fill fill, std::uint64_t seed) {
    if (block.size > largestFilledBytes && fill != Fill::Zero)
        std::atomic_ref(plan.partlyFilledBlocks)++;
    writeFill(filledData(block), fill, seed);
}

/// False if it found a stray write.
bool checkFill(Plan& plan, const Block& block, std::span<std::byte> memory, Fill fill, bool afterFree) {
    if (fill == Fill::Zero || fill == Fill::Random || memory.empty())
        return true;
    const auto expected = static_cast<std::byte>(fill);
    if (memory[0] == expected && std::memcmp(memory.data(), memory.data() + 1, memory.size() - 1) == 0)
        return true;
    const auto changed = std::ranges::find_if(memory, [&](std::byte byte) { return byte != expected; });
    plan.strayWrites.add({{block.site, block.key, block.size}, std::to_address(changed) - block.data, afterFree});
    return false;
}

} // namespace

void fillNewBlock(Plan& plan, const Block& block, std::uint32_t tag) {
    const Fill fill = fillsOf(plan, block).fresh;
    fillData(plan, block, fill, fill == Fill::Tagged ? (std::uint64_t{tagBase} + tag) * 0x100000001 : block.seed);
}

void fillFreedBlock(Plan& plan, const Block& block) {
    fillData(plan, block, fillsOf(plan, block).freed, scramble(std::uint64_t{block.seed} + 1));
}

void fillRedZones(const Plan& plan, Block& block, std::uint64_t runningSite) {
    const std::uint64_t onlyAt = plan.orders.selection.redZoneSite;
    block.redZoneFill = onlyAt == 0 || onlyAt == runningSite ? fillsOf(plan, block).redZone : Fill::Zero;
    std::uint64_t seed = std::uint64_t{block.seed} + 1;
    for (const std::span<std::byte> zone : redZonesOf(block)) {
        writeFill(zone, block.redZoneFill, scramble(++seed));
        const std::int64_t begin = zone.data() - block.data;
        if (const std::int64_t from = plan.orders.selection.redZoneFrom; from > begin)
            std::memset(zone.data(), 0, std::min(zone.size(), static_cast<std::size_t>(from - begin)));
    }
}

void checkFills(Plan& plan, const Block& block) {
    if (block.fenced || plan.orders.selection.redZoneFrom != INT64_MIN || plan.orders.selection.redZoneSite != 0)
        return;
    for (const std::span<std::byte> zone : redZonesOf(block))
        if (!checkFill(plan, block, zone, block.redZoneFill, false))
            break;
    if (block.freed)
        checkFill(plan, block, filledData(block), fillsOf(plan, block).freed, true);
}

} // namespace sleuth::heap
