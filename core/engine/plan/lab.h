#pragma once

#include "core/launch/runner.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace sleuth {

/// Runs a scenario on several cores, in the order of asking.
class Lab {
public:
    /// `onFinished` is called on a worker thread, for each run.
    Lab(Runner& runner, int jobs, const std::stop_token& stop, std::function<void(const RunPtr&)> onFinished);
    /// Ends the runs in flight.
    ~Lab();

    [[nodiscard]] std::future<RunPtr> start(const Conditions& conditions, double timeoutSeconds);

    /// By number.
    [[nodiscard]] std::vector<RunPtr> finishedRuns() const;

private:
    struct Job {
        int number;
        Conditions conditions;
        double timeoutSeconds;
        std::promise<RunPtr> result;
    };

    void work();
    /// A race shows only if its threads really run at once, so a run claims a core for each.
    [[nodiscard]] int coresFor(const Job& job) const;

    Runner& runner_;
    int jobs_;
    std::function<void(const RunPtr&)> onFinished_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> forwardStop_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Job> queue_;
    std::vector<RunPtr> finished_;
    int started_ = 0;
    int coresInUse_ = 0;
    bool closing_ = false;
    std::vector<std::jthread> workers_;
};

} // namespace sleuth
