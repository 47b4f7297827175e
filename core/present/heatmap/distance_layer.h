#pragma once

#include "core/present/heatmap/layer.h"

namespace sleuth {

/// Colours some elements by how far off they are. `measure` gives 0 where there is no distance to give.
[[nodiscard]] Layer distanceLayer(ElementSet elements, const std::function<double(std::uint64_t)>& measure,
                                  Metric metric, const DType& dtype);

} // namespace sleuth
