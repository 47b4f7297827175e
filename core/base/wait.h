#pragma once

#include "core/base/descriptor.h"

#include <poll.h>

#include <atomic>
#include <functional>
#include <limits>
#include <span>
#include <stop_token>
#include <thread>

namespace sleuth {

/// Thrown through whatever was waiting when the user asked to stop.
struct Stopped : std::exception {
    [[nodiscard]] const char* what() const noexcept override { return "stopped"; }
};

inline constexpr double noTimeLimit = std::numeric_limits<double>::infinity();

/// A stop that comes with another one, or by itself when the seconds have passed. 0 is no limit.
class Deadline {
public:
    Deadline(const std::stop_token& other, double seconds);

    [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }
    [[nodiscard]] bool hasPassed() const { return hasPassed_; }

private:
    std::stop_source stop_;
    std::atomic<bool> hasPassed_{false};
    std::stop_callback<std::function<void()>> forwardStop_;
    std::jthread timer_;
};

/// As `poll`, and false if the seconds pass first. A stop wakes it at once, and it then throws Stopped.
bool waitForAny(std::span<pollfd> events, const std::stop_token& stop, double seconds = noTimeLimit);

/// The same for one descriptor to be readable, or at its end.
bool waitForInput(int descriptor, const std::stop_token& stop, double seconds = noTimeLimit);

/// Takes the file's exclusive lock, which lasts until it is closed. Calls `onWaiting` once if another has it.
/// Throws Stopped or std::system_error.
void waitForLock(const Descriptor& file, const std::stop_token& stop, std::function<void()> onWaiting = {});

} // namespace sleuth
