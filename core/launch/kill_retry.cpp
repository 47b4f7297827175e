#include "core/launch/kill_retry.h"

#include "core/model/catalogue.h"

#include <atomic>
#include <mutex>
#include <shared_mutex>

namespace sleuth {
namespace {

bool wasKilled(const Run& run) {
    // The second is how a DataLoader reports the end of a worker.
    return (run.outcome.kind == Outcome::Kind::Crashed && run.outcome.what == "SIGKILL") ||
           run.outcome.message.find("killed by signal: Killed") != std::string::npos;
}

class RetryingRunner : public Runner {
public:
    explicit RetryingRunner(std::unique_ptr<Runner> runner) : runner_(std::move(runner)) {}

    Run run(int number, const Conditions& conditions, double timeoutSeconds, const std::stop_token& stop) override {
        const auto attempt = [&](bool alone) {
            std::unique_lock exclusive(machine_, std::defer_lock);
            std::shared_lock shared(machine_, std::defer_lock);
            alone ? exclusive.lock() : shared.lock();
            return runner_->run(number, conditions, timeoutSeconds, stop);
        };
        if (Run first = attempt(crowded_); !wasKilled(first))
            return first;
        Run second = attempt(true);
        ++second.attempts;
        if (!wasKilled(second)) {
            crowded_ = true;
            second.notes.push_back(say("run-killed"));
        }
        return second;
    }

private:
    std::unique_ptr<Runner> runner_;
    std::shared_mutex machine_;
    std::atomic<bool> crowded_{false};
};

} // namespace

std::unique_ptr<Runner> retryingKilledRuns(std::unique_ptr<Runner> runner) {
    return std::make_unique<RetryingRunner>(std::move(runner));
}

} // namespace sleuth
