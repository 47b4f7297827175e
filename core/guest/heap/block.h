#pragma once

#include "core/guest/heap/terms.h"

#include <cstddef>
#include <cstdint>

namespace sleuth::heap {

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
    /// Bytes from glibc's block to `data`: the red zone, and padding for alignment.
    std::uint32_t lead = 0;
    std::uint16_t redZone = 0;
    /// A hunt changes the fills while blocks live.
    Fill redZoneFill = Fill::Zero;
    bool holdsTensor = false;
    /// It gets the run's fills, and not zeros.
    bool selected = true;
    /// It lies in a mapping of its own, which is never given back.
    bool fenced = false;
    bool freed = false;

    [[nodiscard]] std::size_t footprint() const { return lead + size + redZone; }
};

/// SplitMix64's finalizer.
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

} // namespace sleuth::heap
