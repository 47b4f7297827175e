#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Adds the evidence on uninitialized, out-of-bounds and use-after-free memory.
/// All three are poisoned together first, and told apart only if something moves.
void testMemoryFactors(Experiment& experiment);

/// Adds what an experiment on another seed or thread count found out about memory.
void adoptMemoryEvidence(Evidence& evidence, const Evidence& other);

} // namespace sleuth
