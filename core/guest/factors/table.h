#pragma once

// What the inspector and a run's processes agree on about factors. Both are built together, so it needs no version.

#include "core/guest/heap/plan.h"

namespace sleuth::factors {

/// A file of this name in the run's folder, mapped by every process of the run. A natural run has none.
inline constexpr const char* tableFileName = "factors";

struct Row {
    /// The cause's name, ended by a zero.
    std::array<char, 28> name;
    std::uint32_t pinned;
    std::uint32_t level;
};

/// A factor reached the script.
struct Use {
    std::uint64_t row;
    std::uint64_t site;

    bool operator==(const Use&) const = default;
};

enum class ClockLevel : std::uint32_t {
    Pinned,
    Earlier, ///< By whole seconds. No duration changes, so all that does is a timestamp or came from one.
    Faster,  ///< Each reading takes some 40 times as long.
    Nudged,  ///< Earlier by no round time, and each reading is off by some microseconds.
    Real,
};

/// How much earlier the date is at those levels. Clocks that count from the machine's start can only be put forward.
inline constexpr std::int64_t dateShiftSeconds = -(364 * 86'400 + 3'727);
inline constexpr std::int64_t uptimeShiftSeconds = 11;
/// What a jumping clock adds at each reading.
inline constexpr std::int64_t clockJumpSeconds = 90'125;

/// Written by the inspector.
struct Orders {
    std::array<Row, 32> rows;
    /// For the search for a line: the factor of this row has another level at these sites. Else it is past the rows.
    std::uint32_t searchedRow;
    std::uint32_t searchedLevel;
    heap::Interval sites;
    /// Where the pinned clocks start, in seconds.
    std::int64_t dateAtStart;
    std::int64_t uptimeAtStart;
    int jumpingClock;
};

struct Table {
    Orders orders;
    /// Processes that race may log one twice.
    heap::Log<Use, 1024> uses;
    /// By a hash of the line: how often it read the clock, and a sum over the seeds that it gave to generators.
    std::array<std::uint64_t, 509> readings;
    std::array<std::uint64_t, 509> seeds;
};

} // namespace sleuth::factors
