#pragma once

#include "core/engine/origins/marked_steps.h"
#include "core/engine/plan/experiment.h"

namespace sleuth {

/// Makes a run under each, with its steps watched.
[[nodiscard]] Contrast runWatched(Experiment& experiment, Conditions reference, Conditions varied,
                                  const StepWatch& watch = {.keepsValues = true});

[[nodiscard]] MarkedSteps markDiffering(const Experiment& experiment, const Contrast& watched);

/// Gives the origin its trail and its timeline, from two runs that differ only in what happens there. It gets neither
/// in a native program, or if the subjects stay the same while the runs are watched.
void followTrail(Experiment& experiment, const Conditions& reference, const Conditions& varied,
                 const Subjects& subjects, Origin& origin);

} // namespace sleuth
