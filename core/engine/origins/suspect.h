#pragma once

#include "core/engine/factors/memory_factors.h"
#include "core/engine/plan/experiment.h"

#include <algorithm>

namespace sleuth {

/// Poison of one kind in some blocks, and the question whether it is enough to change certain subjects.
struct Suspect {
    Experiment& experiment;
    /// A baseline that follows sites as the poisoned runs do.
    RunPtr reference;
    Cause cause;
    Fill fill;
    Subjects subjects;
    heap::Selection selection;
    /// Where its runs end. The reference must have ended there too.
    std::optional<Cut> cut;

    [[nodiscard]] Conditions conditions() const {
        return Conditions{.instruments = {.selection = selection, .cut = cut}}.with(cause, fill);
    }

    [[nodiscard]] RunPtr run() const { return experiment.start(conditions()).get(); }

    [[nodiscard]] RunDifference changesBetween(const RunPtr& left, const RunPtr& right) const {
        RunDifference changes = experiment.compare({left, right});
        changes.keepOnly(subjects);
        return changes;
    }

    [[nodiscard]] RunDifference changesIn(const RunPtr& poisoned) const { return changesBetween(reference, poisoned); }
};

} // namespace sleuth
