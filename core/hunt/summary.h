#pragma once

// A hunt in numbers and words, for the terminal and the window alike.

#include "core/hunt/hunt.h"

namespace sleuth {

enum class HuntVerdict {
    NothingFound, ///< Every cell was tested, without hits or doubts.
    Found,
    Inconclusive,
};

/// "nothing-found", "found" or "inconclusive".
[[nodiscard]] std::string_view nameOf(HuntVerdict verdict);

struct HuntSummary {
    HuntVerdict verdict = HuntVerdict::Inconclusive;
    /// One sentence.
    std::string reason;
    std::size_t cellsDone = 0;
    std::uint64_t tested = 0;
    std::uint64_t refused = 0;
    /// The work of all jobs together.
    double seconds = 0;
    /// The same for the pending cells, estimated. Unknown until some cells are done.
    std::optional<double> secondsLeft;
};

[[nodiscard]] HuntSummary summarize(const Hunt& hunt);

/// "linalg.lstsq(<5x3>, <5x1>) in float32, backward, first seen with a dimension of one".
[[nodiscard]] std::string describe(const CallName& call);

/// "124 calls tested, 30 refused, 2 suspects", or why there were none.
[[nodiscard]] std::string describe(const Cell& cell);

/// "linalg.lstsq (float32, float64); lstsq (float32)".
[[nodiscard]] std::string describeCells(const std::vector<const Cell*>& cells);

/// The same of a hit's cells.
[[nodiscard]] std::string describeReach(const Hunt& hunt, const Hit& hit);

/// "40 s", "12 min" or "2 h 5 min".
[[nodiscard]] std::string describeDuration(double seconds);

/// "1 call", or "12,345 calls".
[[nodiscard]] std::string describeCount(std::uint64_t count, std::string_view noun);

/// The comment at the top of a hit's script.
[[nodiscard]] std::string headingOf(const Hit& hit, const std::string& torchVersion);

} // namespace sleuth
