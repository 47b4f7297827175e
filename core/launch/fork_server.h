#pragma once

#include "core/launch/interpreter.h"
#include "core/launch/launcher.h"
#include "core/launch/run_folder.h"

#include <mutex>

namespace sleuth {

/// An interpreter that has done its importing, and runs any script through the agent: in a forked child, or afresh.
class ForkServer {
public:
    struct Setup {
        std::string python;
        std::vector<std::string> preimports;
        Launcher launcher;

        bool operator==(const Setup&) const = default;
    };

    /// Starts it. Runs in fresh processes can be made at once.
    explicit ForkServer(Setup setup);
    /// Also waits as `awaitImports` does.
    ForkServer(Setup setup, const std::stop_token& stop) : ForkServer(std::move(setup)) { awaitImports(stop); }

    /// Blocks until it can fork. Throws CannotRun or Stopped.
    void awaitImports(const std::stop_token& stop);

    [[nodiscard]] const Setup& setup() const { return setup_; }
    /// Those of the setup's imports that proved safe before a fork.
    [[nodiscard]] const std::vector<std::string>& preimported() const { return preimported_; }
    [[nodiscard]] bool isAlive() const;
    /// Becomes readable when the server is gone.
    [[nodiscard]] int statusSource() const { return server_->statusSource(); }

    /// As Runner::run. The script is read anew each time.
    [[nodiscard]] Run run(const Scenario& scenario, int number, const Conditions& conditions, double timeoutSeconds,
                          const std::stop_token& stop);

    [[nodiscard]] const std::shared_ptr<const Workspace>& workspace() const { return workspace_; }
    /// Forks a child that takes a hunt's orders in `folder`, and lives until they end. It prints to nowhere.
    void startHunter(const RunFolder& folder);

private:
    [[nodiscard]] Command agentCommand(const char* mode, const std::string& detail, const Conditions& conditions) const;
    [[nodiscard]] Output runForked(const RunFolder& folder, double timeoutSeconds, const std::stop_token& stop);
    void startServer();
    /// So far, if it is not ready.
    [[nodiscard]] double importSeconds() const;
    /// The import at which the server gave up, or nothing if it is ready.
    [[nodiscard]] std::string awaitServer(const std::stop_token& stop) const;
    void tellServer(const char* verb, const RunFolder& folder);

    Setup setup_;
    std::vector<std::string> preimported_;
    std::shared_ptr<const Workspace> workspace_;
    std::mutex requestsMutex_;
    Descriptor requests_;
    std::unique_ptr<KeptProcess> server_;
    std::chrono::steady_clock::time_point startedAt_ = std::chrono::steady_clock::now();
    std::mutex importsMutex_;
    /// 0 until it is ready.
    std::atomic<double> importSeconds_{0};
    std::atomic<bool> wasGivenUp_{false};
};

/// Keeps fork servers between investigations, so that an edited script or a second one skips the import.
/// Safe to share between threads.
class WarmServers {
public:
    /// It may still be importing.
    [[nodiscard]] std::shared_ptr<ForkServer> get(const ForkServer::Setup& setup);

private:
    std::mutex mutex_;
    /// The most recently used last.
    std::vector<std::shared_ptr<ForkServer>> servers_;
};

} // namespace sleuth
