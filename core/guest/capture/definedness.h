#pragma once

#include "core/guest/capture/store.h"

#include <cstddef>
#include <span>

namespace sleuth::capture {

/// Writes memcheck's bits for whole elements to `bits`; a set bit is undefined. An element in memory that the
/// program may not touch gets all of its bits set.
void readDefinedness(std::span<const std::byte> elements, std::size_t elementBytes, std::byte* bits);

/// Has memcheck report where the undefined elements got their garbage: all of a few, a sample of many.
/// `bits` are those of the whole view, in row-major order. See messages.h.
void traceUndefined(const View& view, std::span<const std::byte> bits, const Stored& stored, bool isKept);

} // namespace sleuth::capture
