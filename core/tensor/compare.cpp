#include "core/tensor/compare.h"

#include "core/tensor/differing.h"
#include "core/tensor/sparse.h"

#include <algorithm>
#include <cmath>

#include <limits>

namespace sleuth {
namespace {

ElementSet differingElements(const DenseArray& reference, const DenseArray& other) {
    if (reference.bytes == other.bytes)
        return {};
    return sleuth::differingElements(reference.bytes.read().view, other.bytes.read().view, reference.dtype.bytes());
}

/// The bytes stored at each position. An uncoalesced tensor can hold several values at one.
std::map<std::uint64_t, std::string> bytesByPosition(const TensorValue& value, const SparsePositions& located) {
    const Bytes bytes = value.values.bytes.read();
    const std::size_t width = value.dtype().bytes();
    std::map<std::uint64_t, std::string> stored;
    for (std::size_t index = 0; index < located.positions.size(); ++index)
        stored[located.positions[index]].append(reinterpret_cast<const char*>(&bytes.view[index * width]), width);
    return stored;
}

ValueDifference compareSparse(const TensorValue& reference, const TensorValue& other) {
    const SparsePositions leftPositions = locateStoredValues(reference);
    const SparsePositions rightPositions = locateStoredValues(other);
    if (!leftPositions.malformed.empty() || !rightPositions.malformed.empty())
        return {.reshaped = true};
    auto left = bytesByPosition(reference, leftPositions);
    auto right = bytesByPosition(other, rightPositions);
    for (const auto& [position, bytes] : right)
        left.try_emplace(position);
    ValueDifference difference;
    for (const auto& [position, bytes] : left)
        if (bytes != right[position])
            difference.elements.append(position);
    return difference;
}

bool isFinite(std::complex<double> value) {
    return std::isfinite(value.real()) && std::isfinite(value.imag());
}

} // namespace

ValueDifference compareBits(const TensorValue& reference, const TensorValue& other) {
    if (reference.shape != other.shape || reference.dtype() != other.dtype() || reference.layout != other.layout)
        return {.reshaped = true};
    if (reference.isSparse())
        return reference == other ? ValueDifference{} : compareSparse(reference, other);

    ValueDifference difference{differingElements(reference.values, other.values)};
    for (const auto& [name, part] : reference.parts) {
        const auto twin = other.parts.find(name);
        if (twin == other.parts.end() || twin->second.dtype != part.dtype || twin->second.shape != part.shape)
            return {.reshaped = true};
        if (name == "mask" && part.shape == reference.shape)
            difference.elements = difference.elements | differingElements(part, twin->second);
        else if (part != twin->second) // A scale, say, changes what every element means.
            difference.elements = {{0, elementCount(reference.shape)}};
    }
    return difference;
}

double largestDistance(const TensorValue& reference, const TensorValue& other) {
    constexpr double incomparable = std::numeric_limits<double>::infinity();
    if (reference == other)
        return 0;
    const DType& dtype = reference.dtype();
    if (dtype.epsilon() == 0 || dtype != other.dtype() || reference.values.shape != other.values.shape ||
        reference.parts != other.parts)
        return incomparable;
    const Bytes left = reference.values.bytes.read();
    const Bytes right = other.values.bytes.read();
    const ElementSet differing = differingElements(reference.values, other.values);
    double largest = 0;
    for (const auto range : differing.ranges()) {
        for (std::uint64_t index = range.begin; index < range.end; ++index) {
            const auto at = [&](const Bytes& bytes) {
                return dtype.decode(bytes.view.subspan(index * dtype.bytes(), dtype.bytes())).value_or(incomparable);
            };
            const std::complex<double> distance = at(left) - at(right);
            if (!isFinite(distance))
                return incomparable;
            largest = std::max(largest, std::abs(distance));
        }
    }
    return largest;
}

Magnitudes magnitudes(const TensorValue& value) {
    const Bytes bytes = value.values.bytes.read();
    const DType& dtype = value.dtype();
    Magnitudes result;
    for (std::size_t offset = 0; offset < bytes.view.size(); offset += dtype.bytes()) {
        const std::complex<double> element = dtype.decode(bytes.view.subspan(offset, dtype.bytes())).value_or(0);
        if (!isFinite(element))
            continue;
        const double magnitude = element.imag() == 0 ? std::abs(element.real()) : std::abs(element);
        result.largest = std::max(result.largest, magnitude);
        result.sum += magnitude;
    }
    return result;
}

} // namespace sleuth
