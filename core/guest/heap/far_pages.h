#pragma once

#include "core/guest/heap/block.h"
#include "core/guest/heap/plan.h"

namespace sleuth::heap {

/// The pages of moats that the program has touched. Each holds the fill of its block's red zones, and can at first
/// only be read, so that a write shows whatever it writes. The caller locks.
class FarPages {
public:
    /// Lets a faulting access go on, and reports it. False if it must end as a crash.
    [[nodiscard]] bool serve(Plan& plan, const Block& block, std::byte* address, std::uint64_t runningSite);

    void closeAllOf(const Block& block) { closeThoseOf(block, true); }
    /// They are filled anew when they are next touched.
    void closeUnwrittenOf(const Block& block) { closeThoseOf(block, false); }
    /// For when their addresses are no longer ours.
    void forget() { count_ = 0; }

private:
    struct Page {
        std::byte* start = nullptr;
        const std::byte* owner = nullptr;
        /// Tells it from earlier pages at the same address.
        std::uint64_t serial = 0;
        bool isWritten = false;
    };

    [[nodiscard]] bool open(const Plan& plan, const Block& block, std::byte* start);
    void closeThoseOf(const Block& block, bool writtenToo);

    std::array<Page, mostFarPages> pages_{};
    std::size_t count_ = 0;
    std::uint64_t opened_ = 0;
};

} // namespace sleuth::heap
