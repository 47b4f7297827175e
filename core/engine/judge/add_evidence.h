#pragma once

#include "core/engine/plan/evidence.h"

namespace sleuth {

/// Gives a case, whose runs are set, the captures, findings, doubts and notes that follow from the experiments, and has
/// it judged. `unfinished` says why experiments are missing, and is empty when none is.
void addEvidence(const Evidence& evidence, const Message& unfinished, Case& found);

} // namespace sleuth
