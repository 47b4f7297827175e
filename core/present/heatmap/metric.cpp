#include "core/present/heatmap/metric.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace sleuth {
namespace {

using Element = std::span<const std::byte>;

/// Numbers the values of a type in their order. Exact, where a double would round large integers.
__int128 rankOf(DType::Kind kind, Element bytes) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), bytes.size());
    const __int128 sign = __int128{1} << (8 * bytes.size() - 1);
    if (kind == DType::Kind::Bool || kind == DType::Kind::Unsigned || bits < sign)
        return bits;
    return kind == DType::Kind::Signed ? bits - 2 * sign : sign - bits;
}

double stepsBetween(DType::Kind kind, Element left, Element right) {
    return std::abs(static_cast<double>(rankOf(kind, left) - rankOf(kind, right)));
}

} // namespace

double distance(Metric metric, const DType& dtype, Element reference, Element other) {
    int bits = 0;
    for (std::size_t at = 0; at < reference.size(); ++at)
        bits += std::popcount(std::to_integer<unsigned>(reference[at] ^ other[at]));
    if (metric == Metric::Bits || bits == 0)
        return bits;

    const auto left = dtype.decode(reference);
    const auto right = dtype.decode(other);
    const auto isNan = [](std::complex<double> value) { return std::isnan(value.real()) || std::isnan(value.imag()); };
    if (!left || !right || isNan(*left) || isNan(*right))
        return std::numeric_limits<double>::quiet_NaN();

    const DType::Kind kind = dtype.kind();
    if (metric == Metric::Ulp && kind == DType::Kind::Complex) {
        const std::size_t half = dtype.bytes() / 2;
        return std::max(stepsBetween(kind, reference.first(half), other.first(half)),
                        stepsBetween(kind, reference.last(half), other.last(half)));
    }
    if (metric == Metric::Ulp)
        return stepsBetween(kind, reference, other);
    const double absolute = dtype.epsilon() == 0 ? stepsBetween(kind, reference, other) : std::abs(*right - *left);
    if (metric == Metric::Absolute || absolute == 0 || std::isinf(absolute))
        return absolute;
    return absolute / std::abs(*left);
}

} // namespace sleuth
