#include "core/launch/cache_reuse.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// A library may write one part of its cache only once it has found another.
constexpr int mostColdAttempts = 3;

class WarmingRunner : public Runner {
public:
    explicit WarmingRunner(std::unique_ptr<Runner> runner) : runner_(std::move(runner)) {}

    Run run(int number, const Conditions& conditions, double timeoutSeconds, const std::stop_token& stop) override {
        // What such a run prints or draws while it compiles is not compared.
        if (conditions.instruments.compileCheck != CompileCheck::None)
            return runner_->run(number, conditions, timeoutSeconds, stop);
        for (int attempt = 1;; ++attempt) {
            Run run = runner_->run(number, conditions, timeoutSeconds + std::ceil(2 * coldSeconds_), stop);
            if (run.filledCache && run.outcome.kind != Outcome::Kind::TimedOut)
                coldSeconds_ = std::max(coldSeconds_.load(), run.seconds);
            if (run.filledCache && attempt == mostColdAttempts)
                neverWarm_ = true;
            run.attempts += attempt - 1;
            if (!run.filledCache || neverWarm_)
                return run;
        }
    }

private:
    std::unique_ptr<Runner> runner_;
    /// A limit that suits a warm run would end one that has to compile for other conditions, as for more threads.
    std::atomic<double> coldSeconds_{0};
    std::atomic<bool> neverWarm_{false};
};

} // namespace

bool setCachesAside(const fs::path& runFolder) {
    std::error_code ignored;
    const fs::path written = runFolder / "files/written";
    std::ifstream listed(runFolder / "caches", std::ios::binary);
    for (std::string folder; std::getline(listed, folder, '\0');) {
        const fs::path copy = written / fs::path(folder).relative_path();
        // The run may since have put a link to the user's files on the way there.
        if (fs::canonical(copy, ignored) == copy)
            fs::remove_all(copy, ignored);
    }
    return fs::exists(runFolder / "filled a cache", ignored);
}

std::unique_ptr<Runner> repeatingColdRuns(std::unique_ptr<Runner> runner) {
    return std::make_unique<WarmingRunner>(std::move(runner));
}

} // namespace sleuth
