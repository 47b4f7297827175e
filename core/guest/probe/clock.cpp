// Makes the clocks jump at every reading in the two runs that show which printed numbers are timings.

#include "core/guest/probe/clock.h"

#include "core/guest/export.h"
#include "core/guest/probe/setting.h"
#include "core/guest/probe/symbols.h"

#include <sys/time.h>

#include <atomic>
#include <ctime>

namespace sleuth::probe {
namespace {

constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;
/// Over an hour, with no round digit, so that it shows at every precision.
constexpr std::int64_t jumpSeconds = 3725;
constexpr std::int64_t jumpNanoseconds = 371'937'113;

thread_local std::time_t lastTime = 0;

int readClock(clockid_t clock, timespec& now) {
    using Function = int(clockid_t, timespec*);
    static std::atomic<Function*> fromLibc{nullptr};
    static std::atomic<std::int64_t> readings{0};
    if (!fromLibc.load(std::memory_order_relaxed))
        fromLibc = hidden<Function>("clock_gettime");
    const int result = fromLibc.load()(clock, &now);
    if (result == 0 && setting().jumpingClock != 0) {
        const std::int64_t jumps = ++readings * setting().jumpingClock;
        const std::int64_t nanoseconds = now.tv_nsec + jumps * jumpNanoseconds;
        now.tv_sec += jumps * jumpSeconds + nanoseconds / nanosecondsPerSecond;
        now.tv_nsec = nanoseconds % nanosecondsPerSecond;
    }
    return result;
}

} // namespace

std::time_t lastTimeRead() {
    return lastTime;
}

} // namespace sleuth::probe

using namespace sleuth::probe;

SLEUTH_EXPORT int clock_gettime(clockid_t clock, timespec* now) noexcept {
    return readClock(clock, *now);
}

SLEUTH_EXPORT int gettimeofday(timeval* now, void* zone) noexcept {
    if (zone)
        *static_cast<struct timezone*>(zone) = {};
    timespec exact{};
    const int result = readClock(CLOCK_REALTIME, exact);
    *now = {exact.tv_sec, exact.tv_nsec / 1000};
    return result;
}

SLEUTH_EXPORT std::clock_t clock() noexcept {
    timespec used{};
    readClock(CLOCK_PROCESS_CPUTIME_ID, used);
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (nanosecondsPerSecond / CLOCKS_PER_SEC);
}

SLEUTH_EXPORT std::time_t time(std::time_t* result) noexcept {
    timespec now{};
    readClock(CLOCK_REALTIME_COARSE, now);
    // Programs seed by it, and all runs may fall within one second. So it moves with the seed.
    now.tv_sec += setting().seed;
    if (result)
        *result = now.tv_sec;
    lastTime = now.tv_sec;
    return now.tv_sec;
}
