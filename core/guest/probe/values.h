#pragma once

// What <tensorsleuth/probe.h> hands over.

#include "core/guest/capture/store.h"
#include "core/guest/probe/include/tensorsleuth/probe.h"
#include "core/guest/probe/setting.h"
#include "core/guest/probe/symbols.h"

#include <array>
#include <span>

namespace sleuth::probe {

using Array = tensorsleuth_array_v1;
using Value = tensorsleuth_value_v1;

inline constexpr std::int64_t mostAxes = 64;

std::span<const std::int64_t> shapeOf(const auto& shaped) {
    return {shaped.shape, static_cast<std::size_t>(shaped.axes)};
}

inline std::span<const Array> partsOf(const Value& value) {
    return {value.parts, static_cast<std::size_t>(value.part_count)};
}

/// Only hashes if there is no folder.
inline capture::Stored store(const Array& array, const char* folder) {
    std::array<std::int64_t, mostAxes> byteStrides{};
    std::int64_t denseStride = array.width;
    for (std::int64_t axis = array.axes - 1; axis >= 0; --axis) {
        byteStrides[axis] = array.strides ? array.strides[axis] * array.width : denseStride;
        __builtin_mul_overflow(denseStride, array.shape[axis], &denseStride); // Only if there are no elements.
    }
    static const auto storeView = loaded<decltype(tensorsleuth_store)>("tensorsleuth_store");
    const capture::View view{array.data, array.width, array.axes, array.shape, byteStrides.data()};
    capture::Stored stored{};
    if (const int error = storeView(&view, folder, &stored))
        fail("cannot store a capture", error);
    return stored;
}

} // namespace sleuth::probe
