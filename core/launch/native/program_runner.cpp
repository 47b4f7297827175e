#include "core/launch/native/program_runner.h"

#include "core/guest/heap/plan.h"
#include "core/guest/probe/variables.h"
#include "core/launch/cpu_level.h"
#include "core/launch/native/elf_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// Valgrind takes a minute to load libtorch, which must not count against the program.
constexpr double launcherStartSeconds = 600;

/// A standard input of one blank line. However a program reads, the line's absence shows afterwards that it did.
class WatchedInput {
public:
    WatchedInput() {
        std::array<int, 2> ends{};
        checked(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
        reader_ = Descriptor(ends[0]);
        const Descriptor writer(ends[1]);
        checked(static_cast<int>(::write(writer.get(), "\n", 1)), "cannot write to a pipe");
    }

    [[nodiscard]] int descriptor() const { return reader_.get(); }

    /// Ask once.
    [[nodiscard]] bool wasRead() const {
        char line = 0;
        return ::read(reader_.get(), &line, 1) != 1;
    }

private:
    Descriptor reader_;
};

/// The C++ runtime names an uncaught exception on standard error, and then aborts.
void recognizeUncaughtException(Run& run) {
    constexpr std::string_view announcement = "terminate called after throwing an instance of '";
    constexpr std::string_view messageMark = "'\n  what():  ";
    const std::size_t start = run.standardError.rfind(announcement);
    if (!run.outcome.sameAs({Outcome::Kind::Crashed, "SIGABRT"}) || start == std::string::npos)
        return;
    std::string_view rest = std::string_view(run.standardError).substr(start + announcement.size());
    const std::string_view type = rest.substr(0, rest.find("'\n"));
    rest.remove_prefix(type.size());
    rest.remove_prefix(rest.starts_with(messageMark) ? messageMark.size() : rest.size());
    run.outcome = {Outcome::Kind::Raised, std::string(type), std::string(rest.substr(0, rest.find('\n')))};
}

} // namespace

ProgramRunner::ProgramRunner(Scenario scenario, const fs::path& program, Launcher launcher)
    : scenario_(std::move(scenario)), program_(fs::absolute(program)), launcher_(std::move(launcher)),
      realPath_(fs::canonical(program)), builtAt_(fs::last_write_time(program)) {
    if (const std::string obstacle = obstacleInElfFile(program_); !obstacle.empty())
        throw CannotRun(fmt::format("`{}` {}", scenario_.name, obstacle));
    workspace_ = std::make_shared<Workspace>();
}

Command ProgramRunner::commandFor(const RunFolder& folder, const Conditions& conditions) const {
    Command command{launcher_.words, launcher_.environment};
    command.words.push_back(program_);
    command.words.insert(command.words.end(), scenario_.arguments.begin(), scenario_.arguments.end());
    auto& variables = command.environment;
    variables["TENSORSLEUTH_WORKSPACE"] = workspace_->folder();
    variables["TENSORSLEUTH_RUN"] = folder.path();
    variables[probe::programVariable] = realPath_;
    // A launcher keeps the real files. The probe library starts the view once the program is loaded.
    if (launcher_.isPlain())
        variables["TENSORSLEUTH_FILES"] = folder.path() / "files";
    variables["LD_PRELOAD"] = workspace_->preloadList({"probe", "files", "capture"});
    if (conditions.process == Process::Natural)
        return command;
    variables["LD_PRELOAD"] = workspace_->preloadList({"probe", "heap", "files", "capture"});
    if (!launcher_.isPlain())
        variables[heap::offVariable] = "1";
    holdTo(conditions.cpuLevel(), variables);
    variables[probe::pinsVariable] = encodeForProbe(conditions);
    variables["MKL_DISABLE_FAST_MM"] = "1"; // Else MKL keeps its buffers, out of the allocator's sight.
    for (const char* name : {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"})
        variables[name] = std::to_string(conditions.threads());
    return command;
}

double ProgramRunner::timeoutFor(const Conditions& conditions, double asked) const {
    if (!launcher_.isPlain())
        return asked + launcherStartSeconds;
    // A deadline that is taken from a jumping clock lies hours ahead.
    return conditions.instruments.jumpingClock != 0 ? std::min(asked, 2 + 5 * baselineSeconds_.load()) : asked;
}

void ProgramRunner::checkWatched(const RunFolder::Result& result) const {
    const Run& run = result.run;
    if (std::error_code gone; fs::last_write_time(program_, gone) != builtAt_)
        throw CannotRun(fmt::format("`{}` was changed while it was being tested", scenario_.name));
    if (run.processId == 0 && !run.outcome.finished() && run.outcome.kind != Outcome::Kind::TimedOut) {
        const std::string complaint = lastLineOf(run.standardError);
        throw CannotRun(fmt::format("`{}` {} before it had started{}", scenario_.name, describe(run.outcome),
                                    complaint.empty() ? "" : ": " + complaint));
    }
    if (run.outcome.finished() && !result.milestones.ended)
        throw CannotRun(fmt::format("`{}` could not be watched to its end: it bypasses the C library, or hands over "
                                    "to a program that does, such as a statically linked one",
                                    scenario_.name));
}

Run ProgramRunner::run(int number, const Conditions& conditions, double timeoutSeconds, const std::stop_token& stop) {
    const RunFolder folder(workspace_, number, conditions);
    const WatchedInput input;
    Command command = commandFor(folder, conditions);
    command.input = input.descriptor();
    RunFolder::Result result = folder.read(runCommand(command, timeoutFor(conditions, timeoutSeconds), stop));
    checkWatched(result);
    Run& run = result.run;
    run.readStandardInput = input.wasRead();
    recognizeUncaughtException(run);
    if (conditions == Conditions{.process = conditions.process})
        baselineSeconds_ = run.seconds;
    return std::move(run);
}

} // namespace sleuth
