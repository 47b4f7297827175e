#pragma once

#include "core/model/case.h"

#include <functional>

namespace sleuth {

/// Makes a run under each, side by side.
using MakeRuns = std::function<std::vector<RunPtr>(const std::vector<Conditions>&)>;

/// Null if the case has none of that number.
[[nodiscard]] RunPtr runNumbered(const Case& found, int number);

/// Repeats the timeline's runs up to a little past the step, for its values and those of its neighbours. A step is left
/// out if it gives no tensor or number, or if the new runs do not come to it.
[[nodiscard]] std::vector<StepValues> fetchStepValues(const Case& found, const Timeline& timeline, std::uint32_t step,
                                                      const MakeRuns& makeRuns);

} // namespace sleuth
