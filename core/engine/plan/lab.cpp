#include "core/engine/plan/lab.h"

#include "core/engine/origins/crash.h"
#include "core/launch/output.h"

#include <algorithm>

namespace sleuth {

Lab::Lab(Runner& runner, int jobs, const std::stop_token& stop, std::function<void(const RunPtr&)> onFinished)
    : runner_(runner), jobs_(jobs), onFinished_(std::move(onFinished)),
      forwardStop_(stop, [this] { stop_.request_stop(); }) {
    for (int worker = 0; worker < jobs; ++worker)
        workers_.emplace_back([this] { work(); });
}

Lab::~Lab() {
    stop_.request_stop();
    const std::lock_guard lock(mutex_);
    closing_ = true;
    changed_.notify_all();
}

std::future<RunPtr> Lab::start(const Conditions& conditions, double timeoutSeconds) {
    const std::lock_guard lock(mutex_);
    queue_.push_back({++started_, conditions, timeoutSeconds});
    changed_.notify_all();
    return queue_.back().result.get_future();
}

std::vector<RunPtr> Lab::finishedRuns() const {
    const std::lock_guard lock(mutex_);
    std::vector<RunPtr> runs = finished_;
    std::ranges::sort(runs, {}, &Run::number);
    return runs;
}

int Lab::coresFor(const Job& job) const {
    return std::min(jobs_, static_cast<int>(job.conditions.threads()));
}

void Lab::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(
            lock, [this] { return closing_ || (!queue_.empty() && coresInUse_ + coresFor(queue_.front()) <= jobs_); });
        if (closing_)
            return;
        Job job = std::move(queue_.front());
        queue_.pop_front();
        coresInUse_ += coresFor(job);
        lock.unlock();

        RunPtr run;
        try {
            if (stop_.stop_requested())
                throw Stopped();
            Run ended = runner_.run(job.number, job.conditions, job.timeoutSeconds, stop_.get_token());
            placeCrash(ended);
            run = std::make_shared<const Run>(std::move(ended));
        } catch (...) {
            job.result.set_exception(std::current_exception());
        }

        lock.lock();
        coresInUse_ -= coresFor(job);
        changed_.notify_all();
        if (run) {
            finished_.push_back(run);
            onFinished_(run);
            job.result.set_value(run);
        }
    }
}

} // namespace sleuth
