#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// One kind of memory poisoned at some sites or blocks, and the question whether that is enough to change certain
/// subjects.
struct Suspect {
    Experiment& experiment;
    /// A whole run in which the factor is pinned.
    RunPtr reference;
    Cause cause;
    Level level = 0;
    Subjects subjects;
    heap::Selection selection;
    /// Where its runs end.
    std::optional<Cut> cut;

    [[nodiscard]] Conditions conditions() const {
        return reference->conditions.with(cause, level).with({.selection = selection, .cut = cut});
    }
    [[nodiscard]] RunPtr run() const { return experiment.once(conditions()); }

    [[nodiscard]] RunDifference changesBetween(const RunPtr& left, const RunPtr& right) const {
        RunDifference changes = experiment.compare({left, right});
        changes.keepOnly(subjects);
        return changes;
    }
    [[nodiscard]] RunDifference changesIn(const RunPtr& varied) const { return changesBetween(reference, varied); }
};

} // namespace sleuth
