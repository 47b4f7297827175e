#pragma once

#include "core/model/case.h"

#include <filesystem>

namespace sleuth {

/// What the allocator did for a script's arrays, line by line. Arrays that last no longer than their line are left out.
struct HeapStory {
    /// One place in memory, after one line.
    struct Cell {
        enum class State { Unused, InUse, Reused, Freed };

        State state = State::Unused;
        /// Whose block it is, or was.
        std::string owner;
        bool changed = false;
    };

    struct Step {
        int line = 0;
        /// Such as "`pay` gives its block back".
        std::string what;
        /// One for each place.
        std::vector<Cell> cells;
    };

    /// The size of each place, in the order of first use: that of addresses differs from one machine to the next.
    std::vector<std::uint64_t> places;
    std::uint32_t smallestRedZone = 0;
    std::vector<Step> steps;
    /// More happened than can be drawn.
    bool cutShort = false;
};

/// The run in which blocks were reused predictably, or null.
[[nodiscard]] RunPtr reuseRunOf(const Case& found);

/// Without such a run it has no steps.
[[nodiscard]] HeapStory tellHeapStory(const Case& found);

/// `script` is the path of the script that ran, and `source` its text.
[[nodiscard]] HeapStory tellHeapStory(const HeapReport& heap, const std::filesystem::path& script,
                                      const std::string& source);

/// As HTML tables, which a browser and Qt's text widgets both draw.
[[nodiscard]] std::string drawHeap(const HeapStory& story);

} // namespace sleuth
