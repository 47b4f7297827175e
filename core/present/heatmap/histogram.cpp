#include "core/present/heatmap/histogram.h"

#include "core/present/words/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sleuth {

double Histogram::valueAt(double place) const {
    return std::lerp(scale.low, scale.high, place);
}

Histogram takeHistogram(const TensorValue& value, ComplexPart part, const Scale& scale, std::size_t binCount) {
    Histogram histogram{scale, std::vector<std::uint64_t>(binCount)};
    // In halves, since the width of a range of garbage can overflow.
    const double halfWidth = scale.high / 2 - scale.low / 2;
    forEachNumber(value, part, [&](double number) {
        if (!std::isfinite(number)) {
            ++(std::isnan(number) ? histogram.nans : histogram.infinities);
            return;
        }
        histogram.lowest = std::min(histogram.lowest, number);
        histogram.highest = std::max(histogram.highest, number);
        histogram.zeros += number == 0 ? 1 : 0;
        if (number < scale.low || number > scale.high) {
            ++(number < scale.low ? histogram.below : histogram.above);
            return;
        }
        const double place = halfWidth > 0 ? (number / 2 - scale.low / 2) / halfWidth : 0;
        ++histogram.bins[std::min(static_cast<std::size_t>(place * static_cast<double>(binCount)), binCount - 1)];
    });
    return histogram;
}

std::string describe(const Histogram& histogram) {
    std::vector<std::string> counts;
    for (const auto& [count, what] : {std::pair{histogram.nans, "NaN"},
                                      {histogram.infinities, "inf"},
                                      {histogram.zeros, "zero"},
                                      {histogram.below, "below the range"},
                                      {histogram.above, "above the range"}})
        if (count > 0)
            counts.push_back(fmt::format("{} {}", count, what));
    const std::string extent = histogram.lowest > histogram.highest
                                   ? "No finite value"
                                   : fmt::format("Finite from {:.4g} to {:.4g}", histogram.lowest, histogram.highest);
    return counts.empty() ? extent : fmt::format("{}; {}", extent, fmt::join(counts, ", "));
}

} // namespace sleuth
