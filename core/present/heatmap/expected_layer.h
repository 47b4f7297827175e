#pragma once

#include "core/present/heatmap/layer.h"

namespace sleuth {

/// A capture's expected answer in the form of a run, so that it can stand where the reference run does.
/// Null if it has none.
[[nodiscard]] RunPtr expectedAsRun(const CaptureReport& report);
[[nodiscard]] bool isExpectedRun(const Run& run);

/// How far off the elements are that miss the answer by more than its tolerance. Throws std::invalid_argument if they
/// cannot be paired, or not measured in that way.
[[nodiscard]] Layer expectedLayer(const Expectation& expected, const TensorValue& value, Metric metric);

} // namespace sleuth
