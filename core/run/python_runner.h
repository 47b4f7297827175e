#pragma once

#include "core/run/interpreter.h"
#include "core/run/run_folder.h"
#include "core/run/runner.h"

#include <mutex>
#include <optional>

namespace sleuth {

/// Runs a Python script through the agent: forked from a server that has done the importing, or afresh.
class PythonRunner : public Runner {
public:
    /// Blocks until the fork server is ready. Throws CannotRun or Stopped.
    PythonRunner(Scenario scenario, ScriptHost host, const std::stop_token& stop);

    [[nodiscard]] Run run(int number, const Conditions& conditions, double timeoutSeconds,
                          const std::stop_token& stop) override;

private:
    [[nodiscard]] Command agentCommand(const char* mode, const std::string& detail, const Conditions& conditions) const;
    [[nodiscard]] Output runForked(const RunFolder& folder, int number, double timeoutSeconds,
                                   const std::stop_token& stop);
    void awaitServer(const KeptProcess& server, const std::stop_token& stop) const;
    void tellServer(const char* verb, int number);

    Scenario scenario_;
    ScriptHost host_;
    std::shared_ptr<const Workspace> workspace_;
    std::mutex requestsMutex_;
    Descriptor requests_;
    std::unique_ptr<KeptProcess> server_;
    double importSeconds_ = 0;
};

} // namespace sleuth
