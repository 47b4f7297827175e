#pragma once

#include <QString>

#include <functional>
#include <stop_token>

namespace sleuth {

/// Work done off the GUI thread, of which only the newest request counts. Use it from the GUI thread alone.
class LatestJob {
public:
    /// Runs on the GUI thread, unless the job was replaced, cancelled or destroyed by then.
    using Delivery = std::function<void()>;
    /// Runs on a worker, so it may touch only what it owns.
    using Work = std::function<Delivery(const std::stop_token&)>;

    LatestJob() = default;
    LatestJob(const LatestJob&) = delete;
    LatestJob& operator=(const LatestJob&) = delete;
    ~LatestJob() { cancel(); }

    /// `failed` is delivered instead, with the message, if the work throws.
    void start(Work work, std::function<void(const QString&)> failed);
    void cancel() { stop_.request_stop(); }

    /// Whether every job in the program has been delivered or dropped.
    [[nodiscard]] static bool allDone();

private:
    std::stop_source stop_;
};

} // namespace sleuth
