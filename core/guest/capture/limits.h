#pragma once

#include <cstdint>

namespace sleuth::capture {

/// For scripts and native programs alike. The Python agent mirrors this struct.
struct Limits {
    /// Captures past these two are still compared, but only as one digest.
    std::int64_t capturesOfAName = 1000;
    std::int64_t captures = 20000;
    /// A larger value is left out.
    std::int64_t gibibytes = 4;
};

inline constexpr Limits limits;

} // namespace sleuth::capture
