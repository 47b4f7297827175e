#include "core/run/prepare.h"

#include "core/run/fork_server.h"
#include "core/run/machine.h"
#include "core/run/native/compile.h"
#include "core/run/native/file_kind.h"
#include "core/run/native/program_runner.h"

#include <fmt/format.h>

namespace sleuth {
namespace {

class ScriptRunner : public Runner {
public:
    ScriptRunner(Scenario scenario, std::shared_ptr<ForkServer> server)
        : scenario_(std::move(scenario)), server_(std::move(server)) {}

    Run run(int number, const Conditions& conditions, double timeoutSeconds, const std::stop_token& stop) override {
        return server_->run(scenario_, number, conditions, timeoutSeconds, stop);
    }

private:
    Scenario scenario_;
    std::shared_ptr<ForkServer> server_;
};

PreparedScenario prepareScript(const Scenario& scenario, const Preparation& preparation, Environment& environment,
                               const std::stop_token& stop) {
    preparation.onStage("Choosing an interpreter");
    const auto [interpreter, needs] = chooseInterpreter(scenario, preparation.python, stop);
    environment.python = interpreter.executable;
    environment.pythonVersion = interpreter.version;
    environment.pythonChoice = interpreter.choice;
    environment.preimported = needs.preimports;

    preparation.onStage(needs.preimports.empty() ? "Starting Python"
                                                 : fmt::format("Importing {}", fmt::join(needs.preimports, ", ")));
    // A launcher would follow a wrapper script, and not the interpreter behind it.
    const ForkServer::Setup setup{preparation.launcher.isPlain() ? interpreter.command : interpreter.executable,
                                  needs.preimports, preparation.launcher};
    auto server =
        preparation.warmServers ? preparation.warmServers->get(setup, stop) : std::make_shared<ForkServer>(setup, stop);
    return {std::make_unique<ScriptRunner>(scenario, std::move(server)), true, needs.usesHashes};
}

} // namespace

PreparedScenario prepareScenario(const Scenario& scenario, const Preparation& preparation, Environment& environment,
                                 const std::stop_token& stop) {
    environment.cpuFeatures = cpuFeatures();
    const FileKind kind = kindOf(scenario);
    if (kind == FileKind::Python)
        return prepareScript(scenario, preparation, environment, stop);
    const auto onCompiling = [&] { preparation.onStage("Compiling"); };
    const auto program =
        kind == FileKind::Program ? std::filesystem::path(scenario.path) : compileScenario(scenario, onCompiling, stop);
    return {std::make_unique<ProgramRunner>(scenario, program, preparation.launcher)};
}

} // namespace sleuth
