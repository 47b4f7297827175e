#include "core/launch/gpu_turns.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace sleuth {
namespace {

bool usedGpu(const Run& run) {
    const auto isHardware = [](const auto& entry) { return entry.first != "cpu" && entry.first != "lazy"; };
    return run.libraries.contains("cuda") || run.libraries.contains("xpu") ||
           std::ranges::any_of(run.devices, isHardware);
}

class TurnTakingRunner : public Runner {
public:
    TurnTakingRunner(std::unique_ptr<Runner> runner, bool mayUseGpu)
        : runner_(std::move(runner)), awaitsFirstRun_(mayUseGpu) {}

    Run run(int number, const Conditions& conditions, double timeoutSeconds, const std::stop_token& stop) override {
        const Turn turn(*this);
        Run run = runner_->run(number, conditions, timeoutSeconds, stop);
        const std::lock_guard lock(mutex_);
        awaitsFirstRun_ = false;
        hasUsedGpu_ |= usedGpu(run);
        return run;
    }

private:
    struct Turn {
        explicit Turn(TurnTakingRunner& of) : of(of) {
            std::unique_lock lock(of.mutex_);
            of.runEnded_.wait(lock, [&] { return of.running_ == 0 || !(of.awaitsFirstRun_ || of.hasUsedGpu_); });
            ++of.running_;
        }
        ~Turn() {
            const std::lock_guard lock(of.mutex_);
            --of.running_;
            of.runEnded_.notify_all();
        }
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;

        TurnTakingRunner& of;
    };

    std::unique_ptr<Runner> runner_;
    std::mutex mutex_;
    std::condition_variable runEnded_;
    int running_ = 0;
    bool awaitsFirstRun_;
    bool hasUsedGpu_ = false;
};

} // namespace

std::unique_ptr<Runner> takingTurnsOnGpus(std::unique_ptr<Runner> runner, bool mayUseGpu) {
    return std::make_unique<TurnTakingRunner>(std::move(runner), mayUseGpu);
}

} // namespace sleuth
