#include "core/engine/plan/lab.h"

#include "core/engine/origins/crash.h"
#include "core/launch/output.h"

#include <algorithm>

namespace sleuth {

Lab::Lab(Runner& runner, int jobs, const std::stop_token& stop,
         std::function<void(const RunPtr&, const Tally&)> onFinished)
    : runner_(runner), cores_(jobs), onFinished_(std::move(onFinished)),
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

std::vector<RunPtr> Lab::run(const std::vector<Order>& orders) {
    std::vector<std::future<RunPtr>> results(orders.size());
    {
        const std::lock_guard lock(mutex_);
        std::ranges::transform(orders, results.begin(), [this](const Order& order) { return askFor(order); });
        changed_.notify_all();
    }
    std::vector<RunPtr> runs(orders.size());
    std::ranges::transform(results, runs.begin(), &std::future<RunPtr>::get);
    return runs;
}

std::future<RunPtr> Lab::askFor(const Order& order) {
    if (askedFor_ == 0)
        firstAskedAt_ = std::chrono::steady_clock::now();
    auto job = std::ranges::find_if(jobs_, [&](const Job& each) {
        return each.number == 0 && !each.stop.stop_requested() && each.order.conditions == order.conditions;
    });
    if (job == jobs_.end()) {
        job = jobs_.emplace(jobs_.end());
        others_ = std::max(0, others_ - 1);
    }
    jobs_.splice(jobs_.end(), jobs_, job);
    job->number = ++askedFor_;
    if (job->state == Job::State::Waiting)
        job->order = order;
    std::future<RunPtr> result = job->result.get_future();
    if (job->state == Job::State::Ended)
        deliver(job);
    return result;
}

void Lab::deliver(Jobs::iterator job) {
    Job ended = std::move(*job);
    jobs_.erase(job);
    if (!ended.run)
        return ended.result.set_exception(ended.failure);
    ended.run->number = ended.number;
    finished_.push_back(std::make_shared<const Run>(std::move(*ended.run)));
    if (onFinished_)
        onFinished_(finished_.back(), count());
    ended.result.set_value(finished_.back());
}

void Lab::expect(const std::vector<Order>& orders, int others) {
    const std::lock_guard lock(mutex_);
    others_ = others;
    std::erase_if(jobs_, [](const Job& job) { return job.number == 0 && job.state == Job::State::Waiting; });
    std::vector<Order> lacking = orders;
    for (Job& job : jobs_) {
        if (job.number != 0 || job.stop.stop_requested())
            continue;
        const auto same = std::ranges::find(lacking, job.order.conditions, &Order::conditions);
        if (same != lacking.end())
            lacking.erase(same);
        else if (job.state == Job::State::Running)
            job.stop.request_stop();
    }
    for (const Order& order : lacking)
        jobs_.emplace_back().order = order;
    changed_.notify_all();
}

void Lab::adoptFinished() {
    const std::lock_guard lock(mutex_);
    for (auto job = jobs_.begin(); job != jobs_.end();) {
        const auto current = job++;
        if (current->number == 0 && current->run) {
            current->number = ++askedFor_;
            deliver(current);
        }
    }
}

std::vector<RunPtr> Lab::finishedRuns() const {
    const std::lock_guard lock(mutex_);
    std::vector<RunPtr> runs = finished_;
    std::ranges::sort(runs, {}, &Run::number);
    return runs;
}

Lab::Tally Lab::tally() const {
    const std::lock_guard lock(mutex_);
    Tally tally = count();
    tally.runsMade += static_cast<int>(std::ranges::count(jobs_, Job::State::Running, &Job::state));
    return tally;
}

Lab::Tally Lab::count() const {
    const auto isAhead = [](const Job& job) { return job.state != Job::State::Ended && !job.stop.stop_requested(); };
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - firstAskedAt_;
    return {made_, others_ + static_cast<int>(std::ranges::count_if(jobs_, isAhead)),
            finished_.empty() ? 0 : elapsed.count() / made_};
}

int Lab::coresFor(const Job& job) const {
    return std::min(cores_, static_cast<int>(job.order.conditions.threads()));
}

Lab::Jobs::iterator Lab::nextToStart() {
    const auto fits = [this](const Job& job) {
        return job.state == Job::State::Waiting && coresInUse_ + coresFor(job) <= cores_;
    };
    const auto asked =
        std::ranges::find_if(jobs_, [](const Job& job) { return job.number != 0 && job.state == Job::State::Waiting; });
    if (asked != jobs_.end())
        return fits(*asked) ? asked : jobs_.end();
    return cores_ > 1 && !stop_.stop_requested() ? std::ranges::find_if(jobs_, fits) : jobs_.end();
}

void Lab::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return closing_ || nextToStart() != jobs_.end(); });
        if (closing_)
            return;
        const auto job = nextToStart();
        job->state = Job::State::Running;
        const int cores = coresFor(*job);
        const int place = ++started_;
        const bool mayStart = !stop_.stop_requested();
        coresInUse_ += cores;
        lock.unlock();

        std::optional<Run> run;
        std::exception_ptr failure;
        try {
            if (!mayStart)
                throw Stopped();
            const std::stop_callback forward(stop_.get_token(), [&] { job->stop.request_stop(); });
            run = runner_.run(place, job->order.conditions, job->order.timeoutSeconds, job->stop.get_token());
            run->placeInTime = place;
            placeCrash(*run);
        } catch (...) {
            run.reset();
            failure = std::current_exception();
        }

        lock.lock();
        coresInUse_ -= cores;
        made_ += run ? run->attempts : mayStart ? 1 : 0;
        job->state = Job::State::Ended;
        job->run = std::move(run);
        job->failure = failure;
        if (job->number != 0)
            deliver(job);
        else if (onFinished_)
            onFinished_(nullptr, count());
        changed_.notify_all();
    }
}

} // namespace sleuth
