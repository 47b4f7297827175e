#pragma once

#include "core/model/case.h"

namespace sleuth {

/// The few runs that tell most about a capture: those of its findings' examples, and natural ones that differ.
[[nodiscard]] std::vector<RunPtr> tellingRuns(const Case& found, const CaptureReport& report);

} // namespace sleuth
