#pragma once

#include "core/engine/factors/non_finite_scan.h"
#include "core/engine/plan/experiment.h"

namespace sleuth {

struct FirstNonFinite {
    /// A computation made a NaN or inf that the run shows. Else the script may mean what it shows.
    bool isComputed = false;
    /// The watched run went as the other did, so that the absence of a computation means something.
    bool wasSeenWhole = false;
    /// The captures that it reaches, without their "#2".
    std::set<std::string, std::less<>> captures;
    OriginPtr origin;
    /// With an origin: "a division by 0 at repro.py:25, in iteration 40".
    std::string summary;
    /// Without one.
    Message whyNone;
};

/// The first step whose new NaN or inf reaches what the run shows. With `isNeverMeant`, a statement counts too that
/// gets one from a library without a sign of an error.
[[nodiscard]] FirstNonFinite findFirstNonFinite(Experiment& experiment, const ScannedRun& failing, bool isNeverMeant);

} // namespace sleuth
