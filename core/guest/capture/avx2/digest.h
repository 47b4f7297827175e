#pragma once

#include <cstddef>
#include <cstdint>

namespace sleuth::capture {

/// XXH3, at over twice the speed. On x86-64, call it only if the processor has AVX2.
[[nodiscard]] std::uint64_t digestWithAvx2(const void* data, std::size_t size);

} // namespace sleuth::capture
