#pragma once

#include "core/present/heatmap/layer.h"

namespace sleuth {

/// NaN if either part is, so that one in the part that is not shown does not pass unseen.
[[nodiscard]] double partOf(std::complex<double> value, ComplexPart part);

/// Calls `visit` with that part of every stored value. An opaque type has none.
template <typename Visitor>
void forEachNumber(const TensorValue& value, ComplexPart part, const Visitor& visit) {
    const Bytes bytes = value.values.bytes.read();
    const DType& dtype = value.dtype();
    for (std::size_t offset = 0; offset < bytes.view.size(); offset += dtype.bytes())
        if (const auto number = dtype.decode(bytes.view.subspan(offset, dtype.bytes())))
            visit(partOf(*number, part));
}

/// ", about 40 s left", or nothing for less than a second.
[[nodiscard]] std::string timeLeftText(double seconds);

} // namespace sleuth
