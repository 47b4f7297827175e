// Gives a native program the pinned clock of core/guest/factors, for as long as it has one thread.

#include "core/guest/export.h"
#include "core/guest/probe/setting.h"
#include "core/guest/probe/symbols.h"

#include <pthread.h>
#include <unistd.h>

#include <ctime>

extern "C" {
[[gnu::weak]] void tensorsleuth_clock_pin_all();
[[gnu::weak]] void tensorsleuth_clock_unpin();
[[gnu::weak]] void tensorsleuth_clock_add_sleep(std::int64_t nanoseconds);
[[gnu::weak]] std::uint32_t tensorsleuth_factors_use(const char* name);
}

namespace sleuth::probe {
namespace {

[[gnu::constructor]] void pinClock() {
    if (setting().pinned)
        tensorsleuth_clock_pin_all();
}

void slept(const timespec& time) {
    if (setting().pinned)
        tensorsleuth_clock_add_sleep(time.tv_sec * 1'000'000'000 + time.tv_nsec);
}

} // namespace

SLEUTH_EXPORT int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                                 void* argument) noexcept {
    if (setting().pinned) {
        tensorsleuth_clock_unpin();
        tensorsleuth_factors_use("scheduling");
    }
    return hidden<decltype(::pthread_create)>(__func__)(thread, attributes, start, argument);
}

SLEUTH_EXPORT int nanosleep(const timespec* time, timespec* left) {
    const timespec asked = time ? *time : timespec{};
    const int result = hidden<decltype(::nanosleep)>(__func__)(time, left);
    if (result == 0)
        slept(asked);
    return result;
}

SLEUTH_EXPORT int usleep(useconds_t microseconds) {
    slept({0, microseconds * 1000L});
    return hidden<decltype(::usleep)>(__func__)(microseconds);
}

SLEUTH_EXPORT unsigned sleep(unsigned seconds) {
    slept({seconds, 0});
    return hidden<decltype(::sleep)>(__func__)(seconds);
}

} // namespace sleuth::probe
