// libc's clocks. They are real, but for the readings that are marked as the script's.

#include "core/guest/export.h"
#include "core/guest/factors/clock.h"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <optional>
#include <utility>

namespace sleuth::factors {
namespace {

int (*libcClock)(clockid_t, timespec*) = nullptr;
bool allReadingsAreTheScripts = false;
thread_local std::optional<ClockReader> nextReader;
thread_local std::time_t lastTime = 0;

[[gnu::constructor]] void findLibcClock() {
    libcClock = reinterpret_cast<decltype(libcClock)>(dlsym(RTLD_NEXT, "clock_gettime"));
}

int timeOn(clockid_t clock, timespec& now) {
    // Other libraries' constructors may come before ours.
    const int result = libcClock ? libcClock(clock, &now) : static_cast<int>(syscall(SYS_clock_gettime, clock, &now));
    const std::optional<ClockReader> reader = std::exchange(nextReader, std::nullopt);
    if (result == 0 && (reader || allReadingsAreTheScripts)) {
        const std::int64_t shown =
            readClock(clock, now.tv_sec * nanosecondsPerSecond + now.tv_nsec, reader.value_or(ClockReader{}));
        now = {shown / nanosecondsPerSecond, shown % nanosecondsPerSecond};
    }
    return result;
}

} // namespace

ScriptsReading::ScriptsReading(ClockReader reader) {
    nextReader = reader;
}

ScriptsReading::~ScriptsReading() {
    nextReader.reset();
}

/// For a native program.
SLEUTH_EXPORT void tensorsleuth_clock_pin_all() {
    allReadingsAreTheScripts = true;
}

/// What `time` last gave this thread, or 0.
SLEUTH_EXPORT std::time_t tensorsleuth_clock_last_time() {
    return lastTime;
}

} // namespace sleuth::factors

SLEUTH_EXPORT int clock_gettime(clockid_t clock, timespec* now) noexcept {
    return sleuth::factors::timeOn(clock, *now);
}

// Under another name in C++, since the type of `zone` changed with glibc 2.31.
SLEUTH_EXPORT int timeOfDay(timeval* now, void* zone) noexcept asm("gettimeofday");
int timeOfDay(timeval* now, void* zone) noexcept {
    if (zone)
        *static_cast<struct timezone*>(zone) = {};
    timespec exact{};
    const int result = sleuth::factors::timeOn(CLOCK_REALTIME, exact);
    *now = {exact.tv_sec, exact.tv_nsec / 1000};
    return result;
}

SLEUTH_EXPORT std::clock_t clock() noexcept {
    timespec used{};
    sleuth::factors::timeOn(CLOCK_PROCESS_CPUTIME_ID, used);
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (sleuth::factors::nanosecondsPerSecond / CLOCKS_PER_SEC);
}

SLEUTH_EXPORT std::time_t time(std::time_t* result) noexcept {
    timespec now{};
    sleuth::factors::timeOn(CLOCK_REALTIME_COARSE, now);
    if (result)
        *result = now.tv_sec;
    return sleuth::factors::lastTime = now.tv_sec;
}
