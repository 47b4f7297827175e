#pragma once

#include "core/analysis/experiment.h"

namespace sleuth {

/// The operator, or else the assignment, that made the NaN or inf which the varied run shows in those captures or in
/// its text. Null if none is caught.
[[nodiscard]] OriginPtr findFirstNonFinite(Experiment& experiment, const Contrast& seeds,
                                           const std::map<std::string, ElementSet>& captures);

} // namespace sleuth
