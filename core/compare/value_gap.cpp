#include "core/compare/value_gap.h"

#include "core/engine/difference/rounding.h"
#include "core/tensor/compare.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sleuth {
namespace {

constexpr double incomparable = std::numeric_limits<double>::infinity();

/// With the distance, and the largest magnitude among the elements that differ.
ValueGap measureDiffering(const TensorValue& older, const TensorValue& newer, bool areNumbers) {
    ValueGap gap{.older = older.dtype(),
                 .newer = newer.dtype(),
                 .precision = older.dtype().epsilon() > newer.dtype().epsilon() ? older.dtype() : newer.dtype(),
                 .elements = elementCount(newer.shape)};
    // Most such numbers are taken from a float32 tensor.
    if (gap.precision.name() == "float64" && (areNumbers || newer.shape.empty()))
        gap.precision = DType("float32", 4);
    if (older == newer)
        return gap;
    const ValueDifference difference = compareWithin(older, newer, {});
    gap.isReshaped = difference.reshaped;
    gap.distance = gap.isReshaped ? incomparable : 0;
    const auto numberAt = [](const TensorValue& value, const ElementReader& reader, std::uint64_t index) {
        const std::span<const std::byte> bytes = reader.bytesAt(index);
        return bytes.empty() ? std::complex<double>() : value.dtype().decode(bytes).value_or(incomparable);
    };
    const ElementReader olderElements(older);
    const ElementReader newerElements(newer);
    for (const auto range : difference.elements.ranges()) {
        for (std::uint64_t index = range.begin; index < range.end; ++index) {
            const std::complex<double> one = numberAt(older, olderElements, index);
            const std::complex<double> other = numberAt(newer, newerElements, index);
            const double distance = std::abs(one - other);
            if (!std::isfinite(distance)) {
                gap.distance = incomparable;
                continue;
            }
            gap.distance = std::max(gap.distance, distance);
            gap.largest = std::max({gap.largest, std::abs(one), std::abs(other)});
        }
    }
    return gap;
}

ValueGap withFarElements(ValueGap gap, const TensorValue& older, const TensorValue& newer) {
    const Tolerance tolerance{.absolute = relativeTolerance(gap.precision) * gap.largest};
    if (older != newer && gap.distance >= tolerance.absolute)
        gap.farElements = compareWithin(older, newer, tolerance).elements.count();
    return gap;
}

} // namespace

ValueGap gapBetweenResults(const TensorValue& older, const TensorValue& newer, bool areNumbers) {
    ValueGap gap = measureDiffering(older, newer, areNumbers);
    if (gap.distance > 0)
        gap.largest = std::max(gap.largest, magnitudes(newer).largest);
    return withFarElements(gap, older, newer);
}

ValueGap gapBetweenSteps(const TensorValue& older, const TensorValue& newer) {
    return withFarElements(measureDiffering(older, newer, false), older, newer);
}

} // namespace sleuth
