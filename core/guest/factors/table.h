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

/// Written by the inspector.
struct Orders {
    std::array<Row, 32> rows;
    /// At all other sites each factor stays pinned.
    heap::Interval sites;
};

struct Table {
    Orders orders;
    /// Processes that race may log one twice.
    heap::Log<Use, 1024> uses;
};

} // namespace sleuth::factors
