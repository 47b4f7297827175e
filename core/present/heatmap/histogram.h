#pragma once

#include "core/present/heatmap/layer.h"

#include <limits>

namespace sleuth {

/// How a tensor's stored values fall within a colour range. The bins leave out what lies beyond it, because one
/// garbage value would otherwise squeeze all others into one bin.
struct Histogram {
    Scale scale;
    /// Of equal width, from the scale's low end to its high end.
    std::vector<std::uint64_t> bins;
    std::uint64_t below = 0;
    std::uint64_t above = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    std::uint64_t zeros = 0;
    /// Of the finite values. Without any, the lowest is above the highest.
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();

    /// The value at a fraction of the way along the bins.
    [[nodiscard]] double valueAt(double place) const;
};

[[nodiscard]] Histogram takeHistogram(const TensorValue& value, ComplexPart part, const Scale& scale,
                                      std::size_t binCount);

/// "Finite from 1 to 4; 3 NaN, 2 above the range".
[[nodiscard]] std::string describe(const Histogram& histogram);

} // namespace sleuth
