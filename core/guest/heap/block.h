#pragma once

#include "core/guest/heap/plan.h"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sleuth::heap {

[[nodiscard]] inline std::size_t pageBytes() {
    return static_cast<std::size_t>(getpagesize());
}

/// `unit` is a power of two.
[[nodiscard]] constexpr std::size_t roundUp(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) & ~(unit - 1);
}

/// What is known of one allocation. It is kept away from the block, where a stray write cannot reach it
/// and a stray read cannot see it.
struct Block {
    /// What the program was given. Null marks a free slot of the table.
    std::byte* data = nullptr;
    std::size_t size = 0;
    /// The same in every run of a scenario, as far as the runs allocate alike.
    std::uint64_t key = 0;
    std::uint64_t site = 0;
    /// Like the key, but without the site, so that random fills are the same whether or not sites are followed.
    std::uint32_t seed = 0;
    /// Bytes from glibc's block, or from the island in a moat, to `data`: the red zone, and padding for alignment.
    std::uint32_t lead = 0;
    /// A hunt changes the fills while blocks live.
    Fill redZoneFill = Fill::Zero;
    /// The number of its GPU, for a block of the CUDA allocator.
    std::uint8_t gpu = 0;
    bool holdsTensor = false;
    /// It gets the run's fills, and not zeros.
    bool selected = true;
    bool moated = false;
    /// It lies against the selection's fence, and is never given back.
    bool fenced = false;
    bool freed = false;

    /// Wider for large blocks, where being one row off is a long way.
    [[nodiscard]] std::uint32_t redZone() const {
        return static_cast<std::uint32_t>(std::clamp<std::size_t>(size / 8, narrowestRedZone, widestRedZone));
    }
    [[nodiscard]] std::size_t footprint() const { return roundUp(lead + size + redZone(), moated ? pageBytes() : 1); }
    [[nodiscard]] SeenBlock seen() const { return {site, key, size}; }
};

/// SplitMix64's finalizer.
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

} // namespace sleuth::heap
