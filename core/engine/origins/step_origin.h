#pragma once

#include "core/engine/origins/marked_steps.h"

namespace sleuth {

/// Blames the step `first`, from which the fault reached the result `to`. The explanation is left to the caller.
[[nodiscard]] Origin originAtStep(Cause cause, const MarkedSteps& steps, std::uint32_t first, std::uint32_t to);

/// "at repro.py:25, in `net.2`, in iteration 40".
[[nodiscard]] std::string placeStep(const StepLog& log, std::uint32_t step);

/// The steps that were made at the same line, and are marked.
[[nodiscard]] Marks markedAtLineOf(const MarkedSteps& steps, std::uint32_t step);

} // namespace sleuth
