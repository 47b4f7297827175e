#include "core/base/wait.h"

#include <sys/eventfd.h>
#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

namespace sleuth {

Deadline::Deadline(const std::stop_token& other, double seconds)
    : forwardStop_(other, [this] { stop_.request_stop(); }) {
    if (seconds == 0)
        return;
    timer_ = std::jthread([this, seconds](const std::stop_token& unneeded) {
        try {
            waitForAny({}, unneeded, seconds);
        } catch (const Stopped&) {
            return;
        }
        hasPassed_ = !stop_.stop_requested();
        stop_.request_stop();
    });
}

bool waitForAny(std::span<pollfd> events, const std::stop_token& stop, double seconds) {
    const Descriptor bell(checked(::eventfd(0, EFD_CLOEXEC), "cannot wait"));
    const std::stop_callback ring(stop, [&bell] { ::eventfd_write(bell.get(), 1); });
    std::vector<pollfd> all(events.begin(), events.end());
    all.push_back({bell.get(), POLLIN, 0});
    const auto start = std::chrono::steady_clock::now();
    for (double left = seconds;;) {
        constexpr double mostMilliseconds = std::numeric_limits<int>::max();
        const int ready =
            ::poll(all.data(), all.size(), static_cast<int>(std::clamp(std::ceil(left * 1000), 0.0, mostMilliseconds)));
        checked(ready < 0 && errno != EINTR ? -1 : 0, "cannot wait");
        std::copy_n(all.begin(), events.size(), events.begin());
        if (stop.stop_requested())
            throw Stopped();
        left = seconds - std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (ready > 0 || (ready == 0 && left <= 0))
            return ready > 0;
    }
}

bool waitForInput(int descriptor, const std::stop_token& stop, double seconds) {
    pollfd event{descriptor, POLLIN, 0};
    return waitForAny({&event, 1}, stop, seconds);
}

void waitForLock(const Descriptor& file, const std::stop_token& stop, std::function<void()> onWaiting) {
    // A lock cannot be polled for, and nothing could wake a `flock` that blocks.
    constexpr double secondsBetweenTries = 0.1;
    while (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
        checked(errno == EWOULDBLOCK ? 0 : -1, "cannot lock a file");
        if (onWaiting)
            std::exchange(onWaiting, nullptr)();
        waitForAny({}, stop, secondsBetweenTries);
    }
}

} // namespace sleuth
