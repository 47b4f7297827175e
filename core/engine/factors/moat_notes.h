#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Call when all factors are tested. Notes a far read that no finding covers, and where moats fell short.
void noteMoats(Experiment& experiment);

} // namespace sleuth
