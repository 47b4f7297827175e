#pragma once

#include "core/analysis/origins/suspect.h"
#include "core/analysis/origins/symbols.h"

namespace sleuth {

/// Confirms a suspect that selects one block, and finds its stacks and its culprit. Nothing if it is not confirmed.
[[nodiscard]] std::optional<Origin> examineBlock(Suspect block, Symbolizer& symbolizer);

/// The same for a line of Python whose blocks have the effect only together.
[[nodiscard]] std::optional<Origin> examineLine(const Suspect& line);

/// Gives the evidence's stray writes their origins.
void examineStrayWrites(Experiment& experiment, Symbolizer& symbolizer);

} // namespace sleuth
