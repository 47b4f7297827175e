#include "core/tensor/differing.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <future>

namespace sleuth {
namespace {

constexpr std::size_t wordBits = ElementSet::wordBits;
/// Most of a tensor is usually equal, and memcmp is fastest on long stretches.
constexpr std::size_t stretchElements = 32 * wordBits;
constexpr std::size_t leastBytesOfAThread = std::size_t{4} << 20;
/// Memory is no faster for more.
constexpr std::size_t mostThreads = 8;

/// One bit for each of 64 elements. Both loops are shaped for the compiler's vectorizer.
template <typename Unit, std::size_t UnitsOfAnElement = 1>
std::uint64_t differingBits(const std::byte* left, const std::byte* right) {
    std::array<std::uint8_t, wordBits> differs{};
    for (std::size_t index = 0; index < wordBits; ++index) {
        Unit changed = 0;
        for (std::size_t part = 0; part < UnitsOfAnElement; ++part) {
            const std::size_t offset = (index * UnitsOfAnElement + part) * sizeof(Unit);
            Unit ours = 0;
            Unit theirs = 0;
            std::memcpy(&ours, left + offset, sizeof(Unit));
            std::memcpy(&theirs, right + offset, sizeof(Unit));
            changed |= ours ^ theirs;
        }
        differs[index] = changed != 0;
    }
    std::uint64_t bits = 0;
    for (std::size_t byte = 0; byte < wordBits / 8; ++byte) {
        std::uint64_t flags = 0;
        std::memcpy(&flags, &differs[8 * byte], sizeof flags);
        bits |= (flags * 0x0102040810204080 >> 56) << (8 * byte); // Gathers each byte's lowest bit in the top byte.
    }
    return bits;
}

using WordComparison = std::uint64_t (*)(const std::byte*, const std::byte*);

WordComparison comparisonFor(std::size_t width) {
    switch (width) {
    case 1:
        return differingBits<std::uint8_t>;
    case 2:
        return differingBits<std::uint16_t>;
    case 4:
        return differingBits<std::uint32_t>;
    case 8:
        return differingBits<std::uint32_t, 2>;
    case 16:
        return differingBits<std::uint32_t, 4>;
    default:
        return nullptr;
    }
}

/// `begin` is a multiple of 64.
ElementSet differingBetween(const std::byte* left, const std::byte* right, std::size_t width, std::size_t begin,
                            std::size_t end) {
    const auto equal = [&](std::size_t first, std::size_t last) {
        return std::memcmp(left + first * width, right + first * width, (last - first) * width) == 0;
    };
    const WordComparison compareWord = comparisonFor(width);
    ElementSet differing;
    for (; begin < end; begin += stretchElements) {
        const std::size_t stretchEnd = std::min(end, begin + stretchElements);
        if (equal(begin, stretchEnd))
            continue;
        std::size_t index = begin;
        for (; compareWord && index + wordBits <= stretchEnd; index += wordBits)
            differing.appendWord(index / wordBits, compareWord(left + index * width, right + index * width));
        for (; index < stretchEnd; ++index)
            if (!equal(index, index + 1))
                differing.append(index);
    }
    return differing;
}

std::size_t threadsFor(std::size_t bytes) {
    cpu_set_t allowed;
    if (bytes < 2 * leastBytesOfAThread || ::sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    return std::min({bytes / leastBytesOfAThread, static_cast<std::size_t>(CPU_COUNT(&allowed)), mostThreads});
}

} // namespace

ElementSet differingElements(std::span<const std::byte> left, std::span<const std::byte> right, std::size_t width) {
    const std::size_t count = left.size() / width;
    const std::size_t share = (count / threadsFor(left.size()) / wordBits + 1) * wordBits;
    const auto compareFrom = [&](std::size_t begin) {
        return differingBetween(left.data(), right.data(), width, begin, std::min(count, begin + share));
    };
    std::vector<std::future<ElementSet>> rest;
    for (std::size_t begin = share; begin < count; begin += share)
        rest.push_back(std::async(std::launch::async, compareFrom, begin));
    ElementSet differing = compareFrom(0);
    for (auto& part : rest)
        differing.append(part.get());
    return differing;
}

} // namespace sleuth
