#include "core/launch/gpu_turns.h"

#include <gtest/gtest.h>

#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>

namespace sleuth {
namespace {

/// A run ends as soon as another is beside it, or when its patience does.
class SociableRunner : public Runner {
public:
    SociableRunner(std::string device, bool& haveMet) : device_(std::move(device)), haveMet_(haveMet) {}

    Run run(int, const Conditions&, double patienceSeconds, const std::stop_token&) override {
        std::unique_lock lock(mutex_);
        haveMet_ |= ++running_ > 1;
        arrived_.notify_all();
        arrived_.wait_for(lock, std::chrono::duration<double>(patienceSeconds), [this] { return haveMet_; });
        --running_;
        Run run;
        run.devices[device_] = Reach::Unshown;
        return run;
    }

private:
    std::string device_;
    bool& haveMet_;
    std::mutex mutex_;
    std::condition_variable arrived_;
    int running_ = 0;
};

bool twoRunsMeet(const std::string& device, bool mayUseGpu, int earlierRuns, double patienceSeconds) {
    bool haveMet = false;
    const auto runner = takingTurnsOnGpus(std::make_unique<SociableRunner>(device, haveMet), mayUseGpu);
    for (int count = 0; count < earlierRuns; ++count)
        static_cast<void>(runner->run(1, {}, 0, {}));
    const auto run = [&] { return runner->run(2, {}, patienceSeconds, {}); };
    auto other = std::async(std::launch::async, run);
    run();
    other.get();
    return haveMet;
}

TEST(GpuTurns, RunsGoOneAtATimeOnceOneHasUsedAGpu) {
    EXPECT_FALSE(twoRunsMeet("cuda", false, 1, 0.05));
    EXPECT_TRUE(twoRunsMeet("lazy", true, 1, 60));
}

TEST(GpuTurns, TheFirstRunIsAloneOnlyWhereThereIsAGpu) {
    EXPECT_FALSE(twoRunsMeet("cuda", true, 0, 0.05));
    EXPECT_TRUE(twoRunsMeet("cpu", false, 0, 60));
}

} // namespace
} // namespace sleuth
