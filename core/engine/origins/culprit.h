#pragma once

#include "core/engine/origins/suspect.h"
#include "core/engine/origins/symbols.h"

namespace sleuth {

/// Confirms a suspect that selects one block, and finds its stacks and its culprit. Nothing if it is not confirmed.
[[nodiscard]] std::optional<Origin> examineBlock(Suspect block, Symbolizer& symbolizer);

/// The same for a line of Python whose blocks have the effect only together.
[[nodiscard]] std::optional<Origin> examineLine(const Suspect& line);

/// A fence catches the first access out of bounds, which may be a harmless one. So a line of Python stays the culprit
/// only if poison that is there while it alone runs has the effect; failing that, the trail's lines are tried.
/// `followed` is any run that followed sites.
void confirmReader(Suspect block, const Run& followed, Origin& origin);

/// Gives the evidence's stray writes their origins.
void examineStrayWrites(Experiment& experiment);

} // namespace sleuth
