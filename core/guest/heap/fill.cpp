#include "core/guest/heap/fill.h"

#include "core/guest/heap/block.h"

#include <cstring>

namespace sleuth::heap {

void writeFill(std::span<std::byte> memory, Fill fill, std::uint64_t seed) {
    if (fill != Fill::Random) {
        std::memset(memory.data(), static_cast<int>(fill), memory.size());
        return;
    }
    const auto nextWord = [&seed] { return scramble(seed += 0x9E3779B97F4A7C15); };
    std::size_t offset = 0;
    for (; offset + sizeof(std::uint64_t) <= memory.size(); offset += sizeof(std::uint64_t)) {
        const std::uint64_t word = nextWord();
        std::memcpy(memory.data() + offset, &word, sizeof word);
    }
    const std::uint64_t last = nextWord();
    std::memcpy(memory.data() + offset, &last, memory.size() - offset);
}

} // namespace sleuth::heap
