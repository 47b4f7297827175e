#pragma once

#include "core/formats/claims.h"
#include "core/formats/tensor_file.h"

#include <cstdint>

namespace sleuth {

/// Touches both ends of a tensor, as a report would.
inline void readEnds(const TensorValue& value) {
    checkTensor(value);
    const ElementReader reader(value);
    (void)reader.textAt(0);
    (void)reader.textAt(elementCount(value.shape) - 1);
}

/// `read` may refuse the bytes. What it accepts must be sound.
template <typename Read>
int fuzzReader(const std::uint8_t* data, std::size_t size, const Read& read) {
    TensorFile file;
    try {
        file = read(Bytes{std::as_bytes(std::span(data, size))});
    } catch (const BadFile&) {
        return 0;
    }
    for (const NamedTensor& tensor : file.tensors)
        readEnds(tensor.value);
    for (const NamedTensor& value : file.plainValues)
        readEnds(value.value);
    return 0;
}

} // namespace sleuth
