#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

struct UnwrittenSite {
    std::uint64_t site = 0;
    Origin origin;
    /// The whole run in which its new blocks alone were poisoned.
    RunPtr alone;
};

/// The sites whose tags, in a run under `Fill::Tagged`, came out of an operator or else lie in one of the subjects.
/// They are only hints.
[[nodiscard]] std::vector<std::uint64_t> hintsIn(const Run& tagged, const Subjects& subjects);

/// Finds one site whose unwritten memory is behind what a run with a poisoned heap changed, in few runs: a NaN that
/// carries its site's number is tried before halving, and runs end at the first result that differs, if `canCut`.
/// Sites that the run spared stay spared. Nothing if no one site is confirmed.
[[nodiscard]] std::optional<UnwrittenSite> findUnwrittenSite(Experiment& experiment, const RunPtr& poisoned,
                                                             bool canCut);

} // namespace sleuth
