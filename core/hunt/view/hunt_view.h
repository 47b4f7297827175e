#pragma once

#include "core/hunt/summary.h"
#include "core/hunt/view/hunt_grid.h"

#include <memory>

namespace sleuth {

/// A line of a list, with the cell that it leads to.
struct HuntEntry {
    HuntMark mark = HuntMark::NoCell;
    std::string title;
    std::string text;
    std::string op;
    std::string dtype;

    bool operator==(const HuntEntry&) const = default;
};

/// One moment of a hunt, with all that the window shows of it, so that a worker can prepare it.
struct HuntView {
    explicit HuntView(Hunt moment);
    HuntView(const HuntView&) = delete;
    HuntView& operator=(const HuntView&) = delete;

    Hunt hunt;
    HuntGrid grid;
    HuntSummary summary;
    /// In the order of the hunt's.
    std::vector<HuntEntry> hits;
    std::vector<HuntEntry> doubts;
    /// One for each operator and problem.
    std::vector<HuntEntry> untested;
    std::vector<HuntEntry> leftOut;
};

using HuntViewPtr = std::shared_ptr<const HuntView>;

/// Its name, state and counts, then a line for each hit and doubt.
[[nodiscard]] std::string describeInFull(const Hunt& hunt, const Cell& cell);

/// Splits what was typed at commas and spaces.
[[nodiscard]] std::vector<std::string> splitList(const std::string& typed);

} // namespace sleuth
