#pragma once

#include "core/engine/investigate.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace sleuth {

/// Shows on standard error that work goes on: on a terminal in one line that is rewritten and finally erased,
/// in a log with a line every ten seconds.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine();

    void update(const Progress& progress);
    /// For work that tells its own time.
    void show(std::string text);
    /// A line that stays.
    void say(const std::string& line);

private:
    void tick(const std::stop_token& stop);
    void erase() const;

    bool onTerminal_;
    std::mutex mutex_;
    std::condition_variable_any pause_;
    std::string text_;
    bool showsElapsed_ = true;
    std::chrono::steady_clock::time_point expectedEnd_;
    std::jthread ticker_;
};

} // namespace sleuth
