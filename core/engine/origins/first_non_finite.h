#pragma once

#include "core/engine/factors/non_finite_scan.h"
#include "core/engine/plan/experiment.h"

namespace sleuth {

struct FirstNonFinite {
    OriginPtr origin;
    /// Only if there is no origin.
    Message whyNone;
};

/// The operator, or else the assignment, that made what was sighted. `healthy` is a run without a sighting, if there
/// is one: what makes a NaN or inf there too is harmless, or masked out.
[[nodiscard]] FirstNonFinite findFirstNonFinite(Experiment& experiment, const ScannedRun& failing,
                                                const RunPtr& healthy);

/// Whether a NaN or inf that one of torch's operators made is turned into a Python number, as for printing it.
[[nodiscard]] bool handsPythonANonFinite(Experiment& experiment, const RunPtr& run);

} // namespace sleuth
