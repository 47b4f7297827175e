#include "core/guest/heap/fill.h"

#include "core/guest/heap/pattern.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

namespace sleuth::heap {
namespace {

/// The block's pattern as it lies from `start` on.
std::array<std::byte, sizeof(Pattern)> patternFrom(const std::byte* start, const Block& block, Fill fill) {
    auto bytes =
        std::bit_cast<std::array<std::byte, sizeof(Pattern)>>(patternOf(fill, block.size, scramble(block.seed)));
    std::rotate(bytes.begin(), bytes.begin() + static_cast<std::size_t>(start - block.data) % bytes.size(),
                bytes.end());
    return bytes;
}

void repeat(std::span<std::byte> memory, const std::array<std::byte, sizeof(Pattern)>& unit) {
    // Copying what is already written is as quick as memset while the source stays in the cache.
    constexpr std::size_t longestCopy = 16384;
    std::size_t done = std::min(memory.size(), unit.size());
    std::memcpy(memory.data(), unit.data(), done);
    while (done < memory.size()) {
        const std::size_t length = std::min({done, memory.size() - done, longestCopy});
        std::memcpy(memory.data() + done, memory.data(), length);
        done += length;
    }
}

void writeRandom(std::span<std::byte> memory, std::uint64_t seed) {
    const auto nextWord = [&] { return scramble(seed += 0x9E3779B97F4A7C15); };
    std::size_t offset = 0;
    for (; offset + sizeof(std::uint64_t) <= memory.size(); offset += sizeof(std::uint64_t)) {
        const std::uint64_t word = nextWord();
        std::memcpy(memory.data() + offset, &word, sizeof word);
    }
    const std::uint64_t last = nextWord();
    std::memcpy(memory.data() + offset, &last, memory.size() - offset);
}

/// A tagged fill repeats `seed`.
void writeFill(const Block& block, std::span<std::byte> memory, Fill fill, std::uint64_t seed) {
    if (isOneByte(fill))
        std::memset(memory.data(), static_cast<int>(fill), memory.size());
    else if (fill == Fill::Random)
        writeRandom(memory, seed);
    else if (fill == Fill::Tagged)
        repeat(memory, std::bit_cast<std::array<std::byte, sizeof(Pattern)>>(Pattern{seed, seed}));
    else
        repeat(memory, patternFrom(memory.data(), block, fill));
}

Fills fillsOf(const Plan& plan, const Block& block) {
    return block.selected ? plan.orders.fills : Fills{};
}

std::span<std::byte> filledData(const Block& block) {
    return {block.data, std::min<std::size_t>(block.size, largestFilledBytes)};
}

/// Inside a moat they take up all the rest of the block's pages.
std::array<std::span<std::byte>, 2> redZonesOf(const Block& block) {
    const std::size_t before = block.moated ? block.lead : block.redZone();
    const std::size_t after = block.moated ? block.footprint() - block.lead - block.size : block.redZone();
    return {{{block.data - before, before}, {block.data + block.size, after}}};
}

/// False if it found a stray write.
bool checkFill(Plan& plan, const Block& block, std::span<std::byte> memory, Fill fill, bool afterFree) {
    if (fill == Fill::Zero || fill == Fill::Random || memory.empty())
        return true;
    const auto unit = patternFrom(memory.data(), block, fill);
    const std::size_t head = std::min(memory.size(), unit.size());
    if (std::memcmp(memory.data(), unit.data(), head) == 0 &&
        std::memcmp(memory.data(), memory.data() + head, memory.size() - head) == 0)
        return true;
    std::size_t changed = 0;
    while (changed + 1 < memory.size() && memory[changed] == unit[changed % unit.size()])
        ++changed;
    plan.strayWrites.add({block.seen(), &memory[changed] - block.data, afterFree});
    return false;
}

} // namespace

std::size_t countFilledBytes(Plan& plan, const Block& block, Fill fill) {
    if (block.size > largestFilledBytes && fill != Fill::Zero)
        std::atomic_ref(plan.partlyFilledBlocks)++;
    return filledData(block).size();
}

void fillNewBlock(Plan& plan, const Block& block, std::uint32_t tag) {
    fillLikeNewBlock(plan, block, tag, {block.data, countFilledBytes(plan, block, fillsOf(plan, block).fresh)});
}

void fillLikeNewBlock(const Plan& plan, const Block& block, std::uint32_t tag, std::span<std::byte> memory) {
    const Fill fill = fillsOf(plan, block).fresh;
    Block moved = block;
    moved.data = memory.data();
    writeFill(moved, memory, fill, fill == Fill::Tagged ? (std::uint64_t{tagBase} + tag) * 0x100000001 : block.seed);
}

void fillFreedBlock(Plan& plan, const Block& block) {
    const Fill fill = fillsOf(plan, block).freed;
    writeFill(block, {block.data, countFilledBytes(plan, block, fill)}, fill, scramble(std::uint64_t{block.seed} + 1));
}

void fillOutside(const Plan& plan, const Block& block, std::int64_t offset, std::span<std::byte> memory) {
    Block shifted = block;
    shifted.data = memory.data() - offset;
    writeFill(shifted, memory, block.redZoneFill, scramble(block.seed + scramble(static_cast<std::uint64_t>(offset))));
    if (const std::int64_t from = plan.orders.selection.redZoneFrom; from > offset)
        std::memset(memory.data(), 0, std::min(memory.size(), static_cast<std::size_t>(from - offset)));
}

void fillRedZones(const Plan& plan, Block& block, std::uint64_t runningSite) {
    const std::uint64_t onlyAt = plan.orders.selection.redZoneSite;
    block.redZoneFill = onlyAt == 0 || onlyAt == runningSite ? fillsOf(plan, block).redZone : Fill::Zero;
    for (const std::span<std::byte> zone : redZonesOf(block))
        fillOutside(plan, block, zone.data() - block.data, zone);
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
