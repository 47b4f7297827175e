#include "core/tensor/non_finite.h"

#include "core/tensor/sparse.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace sleuth {
namespace {

ElementSet placed(const ElementSet& stored, const std::vector<std::uint64_t>& positions) {
    std::vector<std::uint64_t> indices;
    for (std::uint64_t index = 0; index < positions.size(); ++index)
        if (stored.contains(index))
            indices.push_back(positions[index]);
    std::ranges::sort(indices);
    ElementSet elements;
    for (const std::uint64_t index : indices)
        elements.append(index);
    return elements;
}

} // namespace

NonFiniteElements findNonFinite(const TensorValue& value) {
    NonFiniteElements found;
    const DType& dtype = value.dtype();
    if (dtype.epsilon() == 0)
        return found;
    const Bytes bytes = value.values.bytes.read();
    const bool isFloat32 = dtype.name() == "float32";
    for (std::uint64_t index = 0; index < bytes.view.size() / dtype.bytes(); ++index) {
        const auto element = bytes.view.subspan(index * dtype.bytes(), dtype.bytes());
        if (isFloat32) { // The dtype of large models, and decoding is five times slower.
            float number = 0;
            std::memcpy(&number, element.data(), sizeof number);
            if (std::isfinite(number))
                continue;
        }
        const std::complex<double> number = dtype.decode(element).value_or(0);
        if (std::isnan(number.real()) || std::isnan(number.imag()))
            found.nan.append(index);
        else if (std::isinf(number.real()) || std::isinf(number.imag()))
            found.infinite.append(index);
    }
    if (!value.isSparse())
        return found;
    const std::vector<std::uint64_t> positions = locateStoredValues(value).positions;
    return {placed(found.nan, positions), placed(found.infinite, positions)};
}

} // namespace sleuth
