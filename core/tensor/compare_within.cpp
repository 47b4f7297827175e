#include "core/tensor/compare.h"
#include "core/tensor/differing.h"
#include "core/tensor/sparse.h"

#include <cmath>
#include <cstring>

namespace sleuth {
namespace {

using Element = std::span<const std::byte>;
/// Holds every 64-bit integer exactly.
using Number = std::complex<long double>;

Number numberOf(const DType& dtype, Element element) {
    const auto as = [&](auto integer) {
        std::memcpy(&integer, element.data(), sizeof integer);
        return Number(static_cast<long double>(integer));
    };
    if (dtype.bytes() == sizeof(std::int64_t) && dtype.kind() == DType::Kind::Signed)
        return as(std::int64_t{});
    if (dtype.bytes() == sizeof(std::uint64_t) && dtype.kind() == DType::Kind::Unsigned)
        return as(std::uint64_t{});
    return dtype.decode(element).value_or(0);
}

bool isClose(Number reference, Number other, Tolerance tolerance) {
    const auto isFinite = [](Number value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); };
    const auto same = [](long double left, long double right) {
        return left == right || (std::isnan(left) && std::isnan(right));
    };
    if (!isFinite(reference) || !isFinite(other))
        return same(reference.real(), other.real()) && same(reference.imag(), other.imag());
    const auto size = [](Number value) { return value.imag() == 0 ? std::abs(value.real()) : std::abs(value); };
    return size(other - reference) <= tolerance.absolute + tolerance.relative * size(reference);
}

/// The same for two buffers of one of the common float types, without decoding.
template <typename Float>
ElementSet floatsApart(const Bytes& left, const Bytes& right, const ElementSet& candidates, Tolerance tolerance) {
    const auto at = [](const Bytes& bytes, std::uint64_t index) {
        Float number = 0;
        std::memcpy(&number, &bytes.view[index * sizeof number], sizeof number);
        return static_cast<double>(number);
    };
    ElementSet apart;
    for (const auto range : candidates.ranges()) {
        for (std::uint64_t index = range.begin; index < range.end; ++index) {
            const double reference = at(left, index);
            const double distance = std::abs(at(right, index) - reference);
            if (std::isfinite(distance) ? distance > tolerance.absolute + tolerance.relative * std::abs(reference)
                                        : !isClose(reference, at(right, index), tolerance))
                apart.append(index);
        }
    }
    return apart;
}

/// Repeated COO entries add up. Nothing if it is malformed.
std::optional<std::map<std::uint64_t, Number>> storedNumbers(const TensorValue& sparse) {
    const SparsePositions located = locateStoredValues(sparse);
    if (!located.malformed.empty())
        return std::nullopt;
    const Bytes bytes = sparse.values.bytes.read();
    const std::size_t width = sparse.dtype().bytes();
    std::map<std::uint64_t, Number> numbers;
    for (std::size_t index = 0; index < located.positions.size(); ++index)
        numbers[located.positions[index]] += numberOf(sparse.dtype(), bytes.view.subspan(index * width, width));
    return numbers;
}

/// A sparse tensor is zero wherever it stores nothing.
ValueDifference compareWithSparse(const TensorValue& reference, const TensorValue& other, Tolerance tolerance) {
    using Stored = std::map<std::uint64_t, Number>;
    const auto left = reference.isSparse() ? storedNumbers(reference) : Stored();
    const auto right = other.isSparse() ? storedNumbers(other) : Stored();
    if (!left || !right)
        return {.reshaped = reference != other};
    const TensorValue& perhapsDense = reference.isSparse() ? other : reference;
    const Bytes dense = perhapsDense.values.bytes.read();
    const auto at = [&](const TensorValue& value, const Stored& stored, std::uint64_t index) {
        if (!value.isSparse())
            return numberOf(value.dtype(), dense.view.subspan(index * value.dtype().bytes(), value.dtype().bytes()));
        const auto found = stored.find(index);
        return found == stored.end() ? Number() : found->second;
    };
    ElementSet candidates{{0, perhapsDense.isSparse() ? 0 : elementCount(reference.shape)}};
    for (const Stored* stored : {&*left, &*right}) {
        ElementSet positions;
        for (const auto& [position, number] : *stored)
            positions.append(position);
        candidates = candidates | positions;
    }
    ValueDifference difference;
    for (const auto range : candidates.ranges())
        for (std::uint64_t index = range.begin; index < range.end; ++index)
            if (!isClose(at(reference, *left, index), at(other, *right, index), tolerance))
                difference.elements.append(index);
    return difference;
}

} // namespace

ValueDifference compareWithin(const TensorValue& reference, const TensorValue& other, Tolerance tolerance) {
    const auto holdsPlainNumbers = [](const TensorValue& value) {
        return value.dtype().kind() != DType::Kind::Opaque && (value.isSparse() || value.parts.empty());
    };
    if (reference.shape != other.shape || !holdsPlainNumbers(reference) || !holdsPlainNumbers(other))
        return compareBits(reference, other);
    if (reference.isSparse() || other.isSparse())
        return compareWithSparse(reference, other, tolerance);

    const Bytes left = reference.values.bytes.read();
    const Bytes right = other.values.bytes.read();
    const auto at = [](const DType& dtype, const Bytes& bytes, std::uint64_t index) {
        return numberOf(dtype, bytes.view.subspan(index * dtype.bytes(), dtype.bytes()));
    };
    const ElementSet candidates = reference.dtype() == other.dtype()
                                      ? differingElements(left.view, right.view, reference.dtype().bytes())
                                      : ElementSet{{0, elementCount(reference.shape)}};
    if (const DType& dtype = reference.dtype();
        dtype == other.dtype() && dtype.kind() == DType::Kind::Float && dtype.bytes() >= sizeof(float))
        return {(dtype.bytes() == sizeof(float) ? floatsApart<float> : floatsApart<double>)(left, right, candidates,
                                                                                            tolerance)};
    ValueDifference difference;
    for (const auto range : candidates.ranges())
        for (std::uint64_t index = range.begin; index < range.end; ++index)
            if (!isClose(at(reference.dtype(), left, index), at(other.dtype(), right, index), tolerance))
                difference.elements.append(index);
    return difference;
}

} // namespace sleuth
