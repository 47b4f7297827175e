#pragma once

#include "core/engine/factors/factor.h"
#include "core/engine/factors/memory.h"

namespace sleuth {

/// A run that varies several factors together, beside the heap's fill.
struct Round {
    Conditions conditions;
    /// Both in the order of `allFactors`.
    std::vector<Factor> varied;
    /// Those to suspect first.
    std::vector<Factor> likely;
    /// Shown while it runs.
    std::string_view stage;
};

[[nodiscard]] Conditions withLevel(const Conditions& conditions, const Factor& factor, Level level);

/// Tries every level of the factors that others move too. Call it before a small step could be blamed for their doing.
void claimWhatMovesWithOthers(Experiment& experiment);

/// Finds out which factors are behind what differs in a round's run, if anything does. It leads from the baseline to
/// that run one factor at a time, and memory last. Each step that changes something is that factor's effect.
void split(Experiment& experiment, MemorySearch& memory, const Round& round, const RunPtr& joint);

} // namespace sleuth
