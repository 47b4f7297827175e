#pragma once

#include "core/model/run.h"
#include "core/tensor/element_set.h"

#include <map>

namespace sleuth {

/// The NaN and inf of one run that count against its seed.
struct ScannedRun {
    RunPtr run;
    std::map<std::string, ElementSet> captures;
    /// A line of its text, or of its error, that shows one. May be empty.
    std::string line;

    [[nodiscard]] bool fails() const { return !captures.empty() || !line.empty(); }
};

struct NonFiniteScan {
    /// In the order of the runs.
    std::vector<ScannedRun> bySeed;
    /// Every seed's text has a `nan`, as in this line. It may be a number or a mere word, so it is not counted.
    std::string lineInDoubt;
    /// Notes on the infinities that every seed has alike, and that are taken as meant, as a mask's are.
    std::vector<Message> meant;
};

/// All that may be the NaN or inf of a fault: not a frame's missing values, nor the -inf in part of a mask.
[[nodiscard]] ScannedRun scanOneRun(const RunPtr& run);

/// Takes runs under several seeds.
[[nodiscard]] NonFiniteScan scanForNonFinite(const std::vector<RunPtr>& runs);

} // namespace sleuth
