#pragma once

#include "core/guest/heap/plan.h"

#include <cstddef>
#include <span>

namespace sleuth::heap {

/// Random bytes follow from `seed`, so two blocks hold different garbage and a repeated run holds the same.
void writeFill(std::span<std::byte> memory, Fill fill, std::uint64_t seed);

} // namespace sleuth::heap
