#pragma once

#include "core/launch/runner.h"

#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace sleuth {

/// Runs a scenario on several cores, in the order of asking. Idle cores make the runs that are expected to be asked
/// for. Such a run has no number and is seen by nobody until then, so a search goes the same way on any number of
/// cores.
class Lab {
public:
    struct Order {
        Conditions conditions;
        double timeoutSeconds = 0;
    };

    struct Tally {
        /// Also those that were repeated, given up or never asked for.
        int runsMade = 0;
        /// Those that are asked for or expected, and have not ended.
        int runsAhead = 0;
        /// Of the wall clock, with as many at once as there were. 0 until one that was asked for has ended.
        double secondsForARun = 0;
    };

    /// `onFinished` is called for each run that was asked for, on any thread. It is null for any other.
    Lab(Runner& runner, int jobs, const std::stop_token& stop,
        std::function<void(const RunPtr&, const Tally&)> onFinished = {});
    /// Ends the runs in flight.
    ~Lab();

    /// Blocks.
    [[nodiscard]] std::vector<RunPtr> run(const std::vector<Order>& orders);

    /// Replaces what was expected, the soonest first. `others` is how many more runs there may be besides.
    void expect(const std::vector<Order>& orders, int others = 0);
    /// Takes the expected runs that have ended as asked for.
    void adoptFinished();

    /// By number.
    [[nodiscard]] std::vector<RunPtr> finishedRuns() const;
    [[nodiscard]] Tally tally() const;

private:
    struct Job {
        enum class State { Waiting, Running, Ended };

        Order order;
        /// 0 while it is only expected.
        int number = 0;
        State state = State::Waiting;
        std::stop_source stop;
        std::optional<Run> run;
        std::exception_ptr failure;
        std::promise<RunPtr> result;
    };
    using Jobs = std::list<Job>;

    [[nodiscard]] std::future<RunPtr> askFor(const Order& order);
    void deliver(Jobs::iterator job);
    [[nodiscard]] Jobs::iterator nextToStart();
    void work();
    /// A race shows only if its threads really run at once, so a run claims a core for each.
    [[nodiscard]] int coresFor(const Job& job) const;
    [[nodiscard]] Tally count() const;

    Runner& runner_;
    int cores_;
    std::function<void(const RunPtr&, const Tally&)> onFinished_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Jobs jobs_;
    std::vector<RunPtr> finished_;
    int askedFor_ = 0;
    int started_ = 0;
    int made_ = 0;
    int others_ = 0;
    int coresInUse_ = 0;
    std::chrono::steady_clock::time_point firstAskedAt_;
    bool closing_ = false;
    /// A stop takes no lock, since an observer may ask for one.
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> forwardStop_;
    std::vector<std::jthread> workers_;
};

} // namespace sleuth
