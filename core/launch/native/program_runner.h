#pragma once

#include "core/launch/launcher.h"
#include "core/launch/run_folder.h"
#include "core/launch/runner.h"
#include "core/model/scenario.h"

#include <atomic>

namespace sleuth {

/// Runs a dynamically linked program, each time in a fresh process with the probe library preloaded.
class ProgramRunner : public Runner {
public:
    /// `program` is the scenario's own file, or what was compiled from it. Throws CannotRun if it cannot be tested.
    ProgramRunner(Scenario scenario, const std::filesystem::path& program, Launcher launcher);

    [[nodiscard]] Run run(int number, const Conditions& conditions, double timeoutSeconds,
                          const std::stop_token& stop) override;

private:
    [[nodiscard]] Command commandFor(const RunFolder& folder, const Conditions& conditions) const;
    [[nodiscard]] double timeoutFor(const Conditions& conditions, double asked) const;
    void checkWatched(const RunFolder::Result& result) const;

    Scenario scenario_;
    std::filesystem::path program_;
    Launcher launcher_;
    std::string realPath_;
    std::filesystem::file_time_type builtAt_;
    std::shared_ptr<const Workspace> workspace_;
    std::atomic<double> baselineSeconds_{0};
};

} // namespace sleuth
