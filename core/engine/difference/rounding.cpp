#include "core/engine/difference/rounding.h"

#include "core/engine/difference/words.h"
#include "core/tensor/compare.h"

#include <algorithm>
#include <cmath>

namespace sleuth {

double relativeTolerance(const DType& dtype) {
    return dtype.epsilon() > 1e-4 ? 4 * dtype.epsilon() : std::sqrt(dtype.epsilon());
}

bool isWithinRounding(const DType& dtype, double distance, double largest, double termsMagnitude) {
    const double termsTolerance = dtype.epsilon() > 1e-4 ? 1 : 8; // Narrow types are summed in float32.
    return distance <= relativeTolerance(dtype) * largest + termsTolerance * dtype.epsilon() * termsMagnitude;
}

bool isWithinRounding(const TensorValue& reference, const TensorValue& varied, double termsMagnitude) {
    return isWithinRounding(reference.dtype(), largestDistance(reference, varied), magnitudes(reference).largest,
                            termsMagnitude);
}

ElementSet beyondLastDigits(const TensorValue& reference, const TensorValue& varied) {
    const double epsilon = reference.dtype().epsilon();
    const double share = epsilon > 1e-4 ? 4 * epsilon : 256 * epsilon;
    const double mean =
        magnitudes(reference).sum / static_cast<double>(std::max<std::uint64_t>(1, elementCount(reference.shape)));
    return compareWithin(reference, varied, {.relative = share, .absolute = share * mean}).elements;
}

/// Text does not say its dtype, so float32's tolerance serves, plus one in the last printed place.
bool isWithinRounding(std::string_view reference, std::string_view varied, double margin) {
    const std::optional<double> left = numberIn(reference);
    const std::optional<double> right = numberIn(varied);
    const std::size_t point = reference.find('.');
    if (!left || !right || point == std::string_view::npos)
        return reference == varied;
    // A count that is kept in a float has lost an update, not its last bits.
    constexpr double mostCounted = 1 << 24;
    if (*left != *right && *left == std::round(*left) && *right == std::round(*right) && std::abs(*left) < mostCounted)
        return false;
    const std::size_t exponentAt = std::min(reference.find_first_of("eE"), reference.size());
    const double lastPlace = std::pow(10.0, -static_cast<double>(exponentAt - point - 1)) *
                             numberIn("1" + std::string(reference.substr(exponentAt))).value_or(1);
    return std::abs(*left - *right) <=
           margin * relativeTolerance(DType("float32", 4)) * std::abs(*left) + 1.5 * lastPlace;
}

} // namespace sleuth
