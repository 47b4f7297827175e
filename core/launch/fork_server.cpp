#include "core/launch/fork_server.h"

#include "core/base/files.h"
#include "core/guest/heap/plan.h"
#include "core/launch/cpu_level.h"
#include "core/launch/executable_stack.h"
#include "core/launch/user_settings.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <iterator>
#include <numeric>

namespace sleuth {
namespace {

/// A cold import from a network disk can take minutes, and so does any under Valgrind.
constexpr double longestImportSeconds = 900;

/// Each holds some hundred megabytes.
constexpr std::size_t mostWarmServers = 4;

/// How long torch has compiled in a run, by the agent's account. While it still does, the time grows with the run's.
double secondsOfCompiling(const RunFolder& folder) {
    constexpr double mostSeconds = 1800;
    std::error_code neverBegan;
    if (!std::filesystem::is_empty(folder.path() / "compiling", neverBegan) && !neverBegan) {
        const auto madeAt = std::filesystem::last_write_time(folder.path() / "arguments", neverBegan);
        return std::min(mostSeconds, std::chrono::duration<double>(std::chrono::file_clock::now() - madeAt).count());
    }
    std::ifstream parts(folder.path() / "seconds of compiling");
    return std::min(mostSeconds, std::accumulate(std::istream_iterator<double>(parts), {}, 0.0));
}

} // namespace

ForkServer::ForkServer(Setup setup)
    : setup_(std::move(setup)), preimported_(setup_.preimports), workspace_(std::make_shared<Workspace>()) {
    startServer();
}

void ForkServer::awaitImports(const std::stop_token& stop) {
    std::unique_lock lock(importsMutex_, std::defer_lock);
    while (!lock.try_lock()) // Another search is waiting for the same server.
        waitForAny({}, stop, 0.05);
    try {
        for (std::string unsafe; importSeconds_ == 0 && !(unsafe = awaitServer(stop)).empty(); startServer())
            if (std::erase_if(preimported_,
                              [&](const std::string& name) { return (name + ".").starts_with(unsafe + "."); }) == 0)
                throw CannotRun(fmt::format("{} did not answer as a fork server", setup_.python));
    } catch (...) {
        wasGivenUp_ = true;
        throw;
    }
    importSeconds_ = importSeconds();
}

double ForkServer::importSeconds() const {
    const std::chrono::duration<double> soFar = std::chrono::steady_clock::now() - startedAt_;
    return importSeconds_ > 0 ? importSeconds_.load() : soFar.count();
}

void ForkServer::startServer() {
    Descriptor theirs;
    std::tie(requests_, theirs) = socketPair();
    const std::string logPath = workspace_->folder() / "server.log";
    const Descriptor log(
        checked(::open(logPath.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), "cannot write " + logPath));
    Command command = agentCommand("serve", fmt::format("{}", fmt::join(preimported_, " ")), {});
    command.input = theirs.get();
    command.output = command.error = log.get();
    server_ = std::make_unique<KeptProcess>(command);
}

Command ForkServer::agentCommand(const char* mode, const std::string& detail, const Conditions& conditions) const {
    Command command{setup_.launcher.words, setup_.launcher.environment};
    command.words.insert(command.words.end(), {setup_.python, agentPath(), mode, workspace_->folder(), detail});
    command.environment["TENSORSLEUTH_WORKSPACE"] = workspace_->folder();
    command.environment["LD_PRELOAD"] = workspace_->preloadList({"files", "capture"});
    if (conditions.process == Process::Natural)
        return command;
    command.environment["LD_PRELOAD"] = workspace_->preloadList({"heap", "files", "capture"});
    if (!setup_.launcher.isPlain())
        command.environment[heap::offVariable] = "1";
    holdTo(conditions.cpuLevel(), command.environment);
    command.environment["PYTHONHASHSEED"] = std::to_string(conditions.hashSeed());
    command.environment["MKL_DISABLE_FAST_MM"] = "1"; // Else MKL keeps its buffers, out of the allocator's sight.
    command.environment["ARROW_DEFAULT_MEMORY_POOL"] = "system";
    // Python's debug allocator, as under PYTHONDEVMODE, writes over our fills, and NumPy's blocks from it are not ours
    // to free.
    command.environment["PYTHONMALLOC"] =
        environmentVariable("PYTHONMALLOC").starts_with("malloc") ? "malloc" : "default";
    // On a busy machine, threads that spin for long at each barrier make a run ten times slower.
    command.environment["GOMP_SPINCOUNT"] = "5000";
    command.environment["KMP_BLOCKTIME"] = "0";
    // Each run raises these as its conditions say. No thread pool may exist before the fork.
    for (const char* name : {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"})
        command.environment[name] = "1";
    return command;
}

std::string ForkServer::awaitServer(const std::stop_token& stop) const {
    const std::string importing =
        preimported_.empty() ? "starting" : fmt::format("importing {}", fmt::join(preimported_, ", "));
    if (!waitForInput(requests_.get(), stop, longestImportSeconds))
        throw CannotRun(fmt::format("{} was still {} after {} s", setup_.python, importing, longestImportSeconds));
    std::array<char, 512> answer{};
    if (::read(requests_.get(), answer.data(), answer.size() - 1) > 0)
        return &answer[1];
    int status = 0;
    const bool hasStatus = ::read(server_->statusSource(), &status, sizeof status) == sizeof status;
    const std::string complaint = lastLineOf(readFile(workspace_->folder() / "server.log"));
    if (refusesExecutableStack(complaint))
        throw CannotRun(fmt::format("{} failed while {}, since glibc 2.41 and later refuse a library that asks for an "
                                    "executable stack; set `GLIBC_TUNABLES=glibc.rtld.execstack=2`, or have this torch "
                                    "installed and mended with `--torch VERSION`",
                                    setup_.python, importing),
                        complaint);
    throw CannotRun(fmt::format("{} {} while {}{}", setup_.python,
                                hasStatus && WIFSIGNALED(status) ? describe(outcomeOfStatus(status)) : "failed",
                                importing, complaint.empty() ? "" : ": " + complaint));
}

bool ForkServer::isAlive() const {
    // While it imports, its process may be replaced at any time.
    return importSeconds_ == 0 ? !wasGivenUp_ : !waitForInput(statusSource(), {}, 0);
}

void ForkServer::tellServer(const char* verb, const RunFolder& folder) {
    const std::string request = fmt::format("{} {}\n", verb, folder.name());
    const std::lock_guard lock(requestsMutex_);
    // If the server is gone, whoever waits for the run hears of it from the keeper.
    ::send(requests_.get(), request.data(), request.size(), MSG_NOSIGNAL);
}

Output ForkServer::runForked(const RunFolder& folder, double timeoutSeconds, const std::stop_token& stop) {
    const Descriptor output = folder.makeFifo("stdout");
    const Descriptor error = folder.makeFifo("stderr");
    const Descriptor status = folder.makeFifo("status");
    tellServer("run", folder);
    return collectOutput({output.get(), error.get(), status.get(), server_->statusSource(),
                          [&] { tellServer("end", folder); }, [&] { return secondsOfCompiling(folder); }},
                         timeoutSeconds, stop);
}

void ForkServer::startHunter(const RunFolder& folder) {
    for (const char* stream : {"stdout", "stderr"})
        std::filesystem::create_symlink("/dev/null", folder.path() / stream);
    tellServer("hunt", folder);
}

Run ForkServer::run(const Scenario& scenario, int number, const Conditions& conditions, double timeoutSeconds,
                    const std::stop_token& stop) {
    const RunFolder folder(workspace_, number, conditions);
    std::string arguments = scenario.isModule ? "module" : "file";
    arguments.append(1, '\0').append(scenario.isModule ? scenario.name : scenario.path);
    for (const std::string& argument : scenario.arguments)
        arguments.append(1, '\0').append(argument);
    writeFile(folder.path() / "arguments", arguments);
    // A fresh process imports for itself, perhaps beside other runs, which must not count against the script.
    auto [run, milestones] =
        folder.read(conditions.process == Process::Forked
                        ? runForked(folder, timeoutSeconds, stop)
                        : runCommand(agentCommand("once", folder.name(), conditions), timeoutSeconds, stop,
                                     [&] { return 5 * importSeconds() + 5 + secondsOfCompiling(folder); }));
    if (run.processId == 0 && run.outcome.kind != Outcome::Kind::TimedOut)
        throw CannotRun(fmt::format("{} {} before the script started: {}", setup_.python, describe(run.outcome),
                                    lastLineOf(run.standardError)));
    if (!milestones.runningTest.empty() && !conditions.instruments.cut)
        run.tests[milestones.runningTest] = {.outcome = "error",
                                             .message = "its process " + describe(run.outcome),
                                             .endedTheRun = !run.outcome.finished()};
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

std::shared_ptr<ForkServer> WarmServers::get(const ForkServer::Setup& setup) {
    const std::lock_guard lock(mutex_);
    std::erase_if(servers_, [](const auto& server) { return !server->isAlive(); });
    const auto warm = std::ranges::find(servers_, setup, &ForkServer::setup);
    if (warm != servers_.end()) {
        std::rotate(warm, warm + 1, servers_.end());
        return servers_.back();
    }
    if (servers_.size() >= mostWarmServers)
        servers_.erase(servers_.begin());
    return servers_.emplace_back(std::make_shared<ForkServer>(setup));
}

} // namespace sleuth
