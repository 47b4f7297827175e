#include "core/launch/prepare.h"

#include "core/base/machine.h"
#include "core/launch/cache_reuse.h"
#include "core/launch/fork_server.h"
#include "core/launch/gpu_turns.h"
#include "core/launch/kill_retry.h"
#include "core/launch/native/compile.h"
#include "core/launch/native/file_kind.h"
#include "core/launch/native/needs.h"
#include "core/launch/native/program_runner.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>

#include <sstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr double torchBuildTimeoutSeconds = 120;

class ScriptRunner : public Runner {
public:
    ScriptRunner(Scenario scenario, std::shared_ptr<ForkServer> server)
        : scenario_(std::move(scenario)), server_(std::move(server)) {
        server_->workspace()->forgetEarlierSearches();
    }

    Run run(int number, const Conditions& conditions, double timeoutSeconds, const std::stop_token& stop) override {
        return server_->run(scenario_, number, conditions, timeoutSeconds, stop);
    }

private:
    Scenario scenario_;
    std::shared_ptr<ForkServer> server_;
};

/// Gives each run of a built-in scenario its notes: the lines that it prints beginning with "Checked", then these.
class AnnotatingRunner : public Runner {
public:
    AnnotatingRunner(std::unique_ptr<Runner> runner, std::vector<Message> notes)
        : runner_(std::move(runner)), notes_(std::move(notes)) {}

    Run run(int number, const Conditions& conditions, double timeoutSeconds, const std::stop_token& stop) override {
        Run run = runner_->run(number, conditions, timeoutSeconds, stop);
        std::istringstream lines(run.standardOutput);
        for (std::string line; std::getline(lines, line);)
            if (line.starts_with("Checked"))
                run.notes.push_back(quote(line));
        run.notes.insert(run.notes.end(), notes_.begin(), notes_.end());
        return run;
    }

private:
    std::unique_ptr<Runner> runner_;
    std::vector<Message> notes_;
};

/// What has been made ready for a scenario, and can run its relatives too.
struct Host {
    std::function<std::unique_ptr<Runner>(const Scenario&)> runnerFor;
    bool isPython = false;
    bool usesHashes = false;
    std::function<void()> awaitImports = [] {};
};

Host hostScript(const Scenario& scenario, const Preparation& preparation, Environment& environment,
                const std::stop_token& stop) {
    preparation.onStage("Choosing an interpreter");
    const auto [interpreter, needs] = chooseInterpreter(scenario, preparation.python, stop);
    environment.python = interpreter.executable;
    environment.pythonVersion = interpreter.version;
    environment.pythonChoice = interpreter.choice;

    preparation.onStage(needs.preimports.empty() ? "Starting Python"
                                                 : fmt::format("Importing {}", fmt::join(needs.preimports, ", ")));
    // A launcher would follow a wrapper script, and not the interpreter behind it.
    const ForkServer::Setup setup{preparation.launcher.isPlain() ? interpreter.command : interpreter.executable,
                                  needs.preimports, preparation.launcher};
    auto server = preparation.warmServers ? preparation.warmServers->get(setup) : std::make_shared<ForkServer>(setup);
    return {[server](const Scenario& script) { return std::make_unique<ScriptRunner>(script, server); }, true,
            needs.usesHashes,
            [server, stop, &environment] {
                server->awaitImports(stop);
                environment.preimported = server->preimported();
            }};
}

Host hostProgram(const fs::path& program, const Launcher& launcher) {
    return {[=](const Scenario& scenario) { return std::make_unique<ProgramRunner>(scenario, program, launcher); }};
}

Host hostFor(const Scenario& scenario, const Preparation& preparation, Environment& environment,
             const std::stop_token& stop) {
    const FileKind kind = scenario.isModule ? FileKind::Python : kindOf(scenario);
    if (kind == FileKind::Python)
        return hostScript(scenario, preparation, environment, stop);
    if (kind == FileKind::Program)
        return hostProgram(scenario.path, preparation.launcher);
    const auto onCompiling = [&] { preparation.onStage("Compiling " + fs::path(scenario.path).filename().string()); };
    return hostProgram(compileScenario(scenario, onCompiling, stop), preparation.launcher);
}

/// Asks the very torch that the scenario will get.
std::string torchBuildOf(Scenario scenario, const Host& host, const std::stop_token& stop) {
    host.awaitImports();
    if (host.isPython)
        scenario.path = fs::path(scenario.path).replace_filename("torch_build.py");
    else
        scenario.arguments = {"torch-build"};
    return host.runnerFor(scenario)->run(0, {}, torchBuildTimeoutSeconds, stop).standardOutput;
}

} // namespace

PreparedScenario prepareScenario(const Scenario& scenario, const Preparation& preparation, Environment& environment,
                                 const std::stop_token& stop) {
    environment.cpuFeatures = cpuFeatures();
    const Host host = hostFor(scenario, preparation, environment, stop);
    Scenario chosen = scenario;
    chosen.arguments.insert(chosen.arguments.begin(), scenario.variant.begin(), scenario.variant.end());
    PreparedScenario prepared{
        repeatingColdRuns(retryingKilledRuns(takingTurnsOnGpus(host.runnerFor(chosen), hasGpu()))), host.isPython,
        host.usesHashes, host.awaitImports};
    if (preparation.waitsForImports)
        host.awaitImports();
    // The plain runs have said it all, and under a launcher a question to torch would cost a minute.
    if (!scenario.isBuiltIn() || !preparation.launcher.isPlain())
        return prepared;

    std::vector<Message> notes =
        explainUnmetNeeds(scenario.needs, {environment.cpuFeatures, [&] { return torchBuildOf(scenario, host, stop); },
                                           host.isPython ? say("by-interpreter") : quote("in CXXFLAGS and LDFLAGS")});
    for (const std::string& note : scenario.notes)
        notes.push_back(quote(note));
    prepared.runner = std::make_unique<AnnotatingRunner>(std::move(prepared.runner), std::move(notes));
    return prepared;
}

} // namespace sleuth
