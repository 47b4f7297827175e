#pragma once

// The pinned clock. Each thread has its own, which ticks at every reading and takes on the time that the thread sleeps.

#include <cstdint>
#include <ctime>

namespace sleuth::factors {

inline constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;

struct ClockReader {
    /// Stands for the line that reads.
    std::uint64_t line = 0;
    /// A library that is being imported. A forked run skips that, so it must not move the script's clock.
    bool isImporting = false;
};

/// What a clock shows to the script, given what it really shows. Both are in nanoseconds.
[[nodiscard]] std::int64_t readClock(clockid_t clock, std::int64_t real, ClockReader reader);

void addSleep(std::int64_t nanoseconds);

/// While it lives, this thread's next reading through libc is the script's. All others are real, since waits with a
/// timeout rest on them.
class ScriptsReading {
public:
    explicit ScriptsReading(ClockReader reader);
    ~ScriptsReading();
    ScriptsReading(const ScriptsReading&) = delete;
    ScriptsReading& operator=(const ScriptsReading&) = delete;
};

} // namespace sleuth::factors
