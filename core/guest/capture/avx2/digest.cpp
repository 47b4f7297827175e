// This folder alone is compiled for AVX2, so it must hold nothing that the linker could share with the rest.

#include "core/guest/capture/avx2/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace sleuth::capture {

std::uint64_t digestWithAvx2(const void* data, std::size_t size) {
    return XXH3_64bits(data, size);
}

} // namespace sleuth::capture
