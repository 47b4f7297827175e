#pragma once

#include "core/engine/origins/symbols.h"
#include "core/engine/origins/trail.h"

namespace sleuth {

/// Whether more changed than the variables that `run` left at its end.
[[nodiscard]] bool changesAResult(const RunDifference& changes, const Run& run);

/// A line's scratch block must not be taken for the block that reaches a result.
[[nodiscard]] Subjects resultsFirst(const Subjects& subjects, const Run& run);

/// The origin at a suspect's one site, with its culprit and trail. `wholeSite` is a run that poisoned that site alone.
[[nodiscard]] std::optional<Origin> examineSite(const Suspect& line, const RunPtr& wholeSite, Symbolizer& symbolizer,
                                                TrailFinder& trails);

/// In a native program, one line is a site for each chain of calls that leads to it. They become one origin.
OriginEvidence& addOrigin(Evidence& evidence, Origin origin, const std::vector<Contrast>& contrasts);

} // namespace sleuth
