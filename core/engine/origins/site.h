#pragma once

#include "core/engine/origins/suspect.h"
#include "core/engine/origins/symbols.h"

namespace sleuth {

/// Those that count toward a verdict: the variables that `run` left at its end do only if it has no other captures.
[[nodiscard]] Subjects resultsAmong(const Subjects& subjects, const Run& run);
/// Without those variables, if anything else is left. A line's scratch block must not be taken for the one that
/// matters.
[[nodiscard]] Subjects resultsFirst(const Subjects& subjects, const Run& run);

/// The origin at a suspect's one site, with its culprit and trail. `wholeSite` is a run that poisoned that site alone.
[[nodiscard]] std::optional<Origin> examineSite(const Suspect& line, const RunPtr& wholeSite, Symbolizer& symbolizer);

/// Returns its place among the evidence's origins. In a native program, one line is a site for each chain of calls
/// that leads to it. They become one origin.
std::size_t addOrigin(Evidence& evidence, Origin origin);

} // namespace sleuth
