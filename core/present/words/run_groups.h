#pragma once

// Runs with equal results, shown as one.

#include "core/model/case.h"

namespace sleuth {

/// Never empty.
using RunGroup = std::vector<RunPtr>;

/// What counts as a run's result, beside how it ends.
struct ResultOfInterest {
    /// Both may be empty.
    std::string capture;
    std::string test;
    bool text = false;

    bool operator==(const ResultOfInterest&) const = default;
};

/// The capture's bits, and the finding's test. The text counts if no capture shows what the finding is about. Any of
/// these may be null.
[[nodiscard]] ResultOfInterest resultOfInterest(const Case* found, const CaptureReport* report,
                                                const RunFinding* finding);

/// In the order of their first runs. May read every element, except of the runs that an earlier call put into `known`.
[[nodiscard]] std::vector<RunGroup> groupRuns(std::span<const RunPtr> runs, const ResultOfInterest& result,
                                              std::vector<RunGroup> known = {});

/// The one that stands for a group: `shown` or `reference` if it has them, else its first.
[[nodiscard]] RunPtr runToShow(const RunGroup& group, const RunPtr& shown, const RunPtr& reference);

/// "5 elements differ", "same as the reference", "crashed". `differing` counts the capture's elements.
[[nodiscard]] std::string describeResult(const Run& run, const Run& reference, const ResultOfInterest& result,
                                         std::uint64_t differing);

/// "1, 4, 6–9". Past `mostParts` of those, the rest are counted: "1, 4 and 12 more".
[[nodiscard]] std::string runNumbers(const RunGroup& group, std::size_t mostParts);

/// "Run 3", "Runs 1, 4, 7".
[[nodiscard]] std::string runsTitle(const RunGroup& group, std::size_t mostParts);

/// "Run 3: 2 threads", or "4 runs: baseline; natural".
[[nodiscard]] std::string describeRuns(const RunGroup& group);

/// For a tooltip: a line for each kind of run, which says what was done to it.
[[nodiscard]] std::string explainRuns(const RunGroup& group);

} // namespace sleuth
