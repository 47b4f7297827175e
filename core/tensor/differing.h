#pragma once

#include "core/tensor/element_set.h"

#include <cstddef>
#include <span>

namespace sleuth {

/// The elements of `width` bytes in which two buffers of one size differ. Large ones are split among the cores.
[[nodiscard]] ElementSet differingElements(std::span<const std::byte> left, std::span<const std::byte> right,
                                           std::size_t width);

} // namespace sleuth
