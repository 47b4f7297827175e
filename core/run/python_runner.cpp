#include "core/run/python_runner.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <chrono>

namespace sleuth {
namespace {

/// A cold import from a network disk can take minutes.
constexpr std::chrono::seconds importTimeout{300};

} // namespace

PythonRunner::PythonRunner(Scenario scenario, ScriptHost host, const std::stop_token& stop)
    : scenario_(std::move(scenario)), host_(std::move(host)), workspace_(std::make_shared<Workspace>()) {
    const auto start = std::chrono::steady_clock::now();
    auto [ours, theirs] = socketPair();
    const std::string logPath = workspace_->folder() / "server.log";
    const Descriptor log(
        checked(::open(logPath.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), "cannot write " + logPath));
    Command command = agentCommand("serve", fmt::format("{}", fmt::join(host_.needs.preimports, " ")), {});
    command.input = theirs.get();
    command.output = command.error = log.get();
    server_ = std::make_unique<KeptProcess>(command);
    theirs = {};
    requests_ = std::move(ours);
    awaitServer(*server_, stop);
    importSeconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Command PythonRunner::agentCommand(const char* mode, const std::string& detail, const Conditions& conditions) const {
    Command command{{host_.interpreter.command, agentPath(), mode, workspace_->folder(), detail, scenario_.path}};
    command.words.insert(command.words.end(), scenario_.arguments.begin(), scenario_.arguments.end());
    command.environment = {{"TENSORSLEUTH_WORKSPACE", workspace_->folder()},
                           {"LD_PRELOAD", workspace_->preloadList({"files", "capture"})}};
    if (conditions.process == Process::Natural)
        return command;
    command.environment["LD_PRELOAD"] = workspace_->preloadList({"heap", "files", "capture"});
    command.environment["PYTHONHASHSEED"] = std::to_string(conditions.hashSeed);
    command.environment["MKL_DISABLE_FAST_MM"] = "1"; // Else MKL keeps its buffers, out of the allocator's sight.
    // Each run raises these as its conditions say. No thread pool may exist before the fork.
    for (const char* name : {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"})
        command.environment[name] = "1";
    return command;
}

void PythonRunner::awaitServer(const KeptProcess& server, const std::stop_token& stop) const {
    const std::string importing = host_.needs.preimports.empty()
                                      ? "starting"
                                      : fmt::format("importing {}", fmt::join(host_.needs.preimports, ", "));
    const auto deadline = std::chrono::steady_clock::now() + importTimeout;
    for (pollfd event{requests_.get(), POLLIN, 0}; ::poll(&event, 1, 50) <= 0;) {
        if (stop.stop_requested())
            throw Stopped();
        if (std::chrono::steady_clock::now() > deadline)
            throw CannotRun(
                fmt::format("{} was still {} after {} s", host_.interpreter.command, importing, importTimeout.count()));
    }
    if (char ready = 0; ::read(requests_.get(), &ready, 1) == 1)
        return;
    int status = 0;
    const bool hasStatus = ::read(server.statusSource(), &status, sizeof status) == sizeof status;
    const std::string complaint = lastLineOf(readFile(workspace_->folder() / "server.log"));
    throw CannotRun(fmt::format("{} {} while {}{}", host_.interpreter.command,
                                hasStatus && WIFSIGNALED(status) ? describe(outcomeOfStatus(status)) : "failed",
                                importing, complaint.empty() ? "" : ": " + complaint));
}

void PythonRunner::tellServer(const char* verb, int number) {
    const std::string request = fmt::format("{} {}\n", verb, number);
    const std::lock_guard lock(requestsMutex_);
    // If the server is gone, whoever waits for the run hears of it from the keeper.
    ::send(requests_.get(), request.data(), request.size(), MSG_NOSIGNAL);
}

Output PythonRunner::runForked(const RunFolder& folder, int number, double timeoutSeconds,
                               const std::stop_token& stop) {
    const Descriptor output = folder.makeFifo("stdout");
    const Descriptor error = folder.makeFifo("stderr");
    const Descriptor status = folder.makeFifo("status");
    tellServer("run", number);
    return collectOutput(
        {output.get(), error.get(), status.get(), server_->statusSource(), [&] { tellServer("end", number); }},
        timeoutSeconds, stop);
}

Run PythonRunner::run(int number, const Conditions& conditions, double timeoutSeconds, const std::stop_token& stop) {
    const RunFolder folder(workspace_, number, conditions);
    // A fresh process imports for itself, perhaps beside other runs, which must not count against the script.
    auto [run, milestones] = folder.read(conditions.process == Process::Forked
                                             ? runForked(folder, number, timeoutSeconds, stop)
                                             : runCommand(agentCommand("once", std::to_string(number), conditions),
                                                          timeoutSeconds + 5 * importSeconds_ + 5, stop));
    if (!milestones.started && run.outcome.kind != Outcome::Kind::TimedOut)
        throw CannotRun(fmt::format("{} {} before the script started: {}", host_.interpreter.command,
                                    describe(run.outcome), lastLineOf(run.standardError)));
    if (!milestones.ended)
        return std::move(run);
    if (!milestones.leftoversCaptured)
        run.omissions.push_back({"the variables left at the end", Role::Leftover,
                                 "the run " + describe(run.outcome) + " while they were read"});
    // What happened after the script's end counts only if it was the script's own exit handlers.
    const bool endedAbruptly = !run.outcome.finished() && run.outcome.kind != Outcome::Kind::Exited;
    if (!milestones.leftoversCaptured || !endedAbruptly)
        run.outcome = *milestones.ended;
    return std::move(run);
}

} // namespace sleuth
