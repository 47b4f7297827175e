#pragma once

#include "core/launch/launcher.h"
#include "core/launch/runner.h"
#include "core/model/environment.h"
#include "core/model/scenario.h"

#include <functional>

namespace sleuth {

class WarmServers;

struct Preparation {
    /// Empty to have one chosen.
    std::string python;
    Launcher launcher;
    /// If set, a fork server is taken from here and left here.
    std::shared_ptr<WarmServers> warmServers;
    /// Told what is being waited for, such as "Importing torch".
    std::function<void(const std::string&)> onStage = [](const std::string&) {};
    /// Without this, see `PreparedScenario::awaitImports`.
    bool waitsForImports = true;
};

struct PreparedScenario {
    std::unique_ptr<Runner> runner;
    bool isPython = false;
    /// See ScriptNeeds.
    bool usesHashes = false;
    /// If set, only runs in fresh processes may be made until it has returned. It completes the environment, and
    /// throws as `prepareScenario` does.
    std::function<void()> awaitImports;
};

/// Does what a scenario needs before its first run. Fills `environment` as it goes, so that a failure can say where
/// it happened. Throws CannotRun or Stopped.
[[nodiscard]] PreparedScenario prepareScenario(const Scenario& scenario, const Preparation& preparation,
                                               Environment& environment, const std::stop_token& stop);

} // namespace sleuth
