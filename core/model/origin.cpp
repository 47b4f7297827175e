#include "core/model/origin.h"

#include <fmt/core.h>

namespace sleuth {

std::string describeOffset(std::int64_t offset, std::uint64_t blockBytes) {
    const auto bytes = [](auto count) { return fmt::format("{} byte{}", count, count == 1 ? "" : "s"); };
    const std::string block = "a block of " + bytes(blockBytes);
    if (offset < 0)
        return fmt::format("{} before {}", bytes(-offset), block);
    const std::uint64_t past = static_cast<std::uint64_t>(offset) - blockBytes;
    return fmt::format("{} past the end of {}", past == 0 ? "right" : bytes(past), block);
}

} // namespace sleuth
