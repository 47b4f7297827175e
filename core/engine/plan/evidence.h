#pragma once

#include "core/engine/difference/comparer.h"

namespace sleuth {

/// What the experiments on one factor gave.
struct FactorEvidence {
    std::vector<Contrast> contrasts;
    /// What changed with the factor once and not every time, and so is not its doing.
    Subjects unconfirmed;
    /// These two are about threads.
    bool repeatsExactly = true;
    bool rounding = false;
};

/// An origin, and the runs in which it alone was poisoned.
struct OriginEvidence {
    OriginPtr origin;
    std::vector<Contrast> contrasts;
};

struct StrayWriteEvidence {
    heap::StrayWrite write;
    RunPtr seenIn;
    OriginPtr origin;
};

/// All that the experiments have established. The verdict is a function of this alone.
struct Evidence {
    Comparer comparer;
    /// Only factors whose experiments are complete are here.
    std::map<Cause, FactorEvidence> factors;
    /// Runs under equal conditions, other than the baseline's, that differ.
    std::vector<Contrast> unrepeatable;
    /// Runs, and the parts of them, that differ from the baseline for no reason that a factor showed.
    std::vector<std::pair<Contrast, Subjects>> unaccounted;
    /// A run with new blocks filled, whose canaries say whether the fill arrived.
    RunPtr canaryRun;
    std::vector<RunPtr> naturalRuns;
    std::vector<StrayWriteEvidence> strayWrites;
    std::vector<OriginEvidence> origins;
    /// Why an origin is missing.
    std::vector<std::string> originNotes;
};

} // namespace sleuth
