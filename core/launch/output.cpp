#include "core/launch/output.h"

#include "core/model/scenario.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>

namespace sleuth {
namespace {

class Streams {
public:
    /// False at the end of the stream.
    bool readSome(int descriptor, std::string& text) {
        // Bounded, so that a fast writer cannot keep us from our deadlines.
        for (int turn = 0; turn < 32; ++turn) {
            const ssize_t count = ::read(descriptor, buffer_.data(), buffer_.size());
            if (count <= 0)
                return count < 0;
            if (flooded())
                continue;
            text.append(buffer_.data(), static_cast<std::size_t>(count));
            bytes_ += static_cast<std::size_t>(count);
            lines_ += static_cast<std::size_t>(std::count(buffer_.begin(), buffer_.begin() + count, '\n'));
        }
        return true;
    }

    [[nodiscard]] bool flooded() const { return bytes_ > mostOutputBytes || lines_ > mostOutputLines; }

private:
    std::array<char, 65536> buffer_{};
    std::size_t bytes_ = 0;
    std::size_t lines_ = 0;
};

/// The reading end does not block.
std::pair<Descriptor, Descriptor> makePipe() {
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
    ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// glibc has sigabbrev_np only from 2.32.
std::string signalName(int number) {
    static constexpr std::array names{"HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
                                      "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
                                      "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
                                      "XFSZ", "VTALRM", "PROF", "WINCH", "POLL", "PWR",  "SYS"};
    static_assert(SIGBUS == 7 && SIGSYS == names.size(), "this processor numbers its signals otherwise");
    return number >= 1 && number <= SIGSYS ? fmt::format("SIG{}", names[number - 1]) : fmt::format("signal {}", number);
}

} // namespace

Outcome outcomeOfStatus(int waitStatus) {
    if (WIFSIGNALED(waitStatus))
        return {Outcome::Kind::Crashed, signalName(WTERMSIG(waitStatus))};
    if (WEXITSTATUS(waitStatus) != 0)
        return {Outcome::Kind::Exited, std::to_string(WEXITSTATUS(waitStatus))};
    return {};
}

Output collectOutput(const Watched& process, double ownSeconds, const std::stop_token& stop) {
    const auto limit = [&] { return ownSeconds + (process.grace ? process.grace() : 0); };
    double timeoutSeconds = limit();
    const auto start = std::chrono::steady_clock::now();
    Output output;
    Streams streams;
    bool timedOut = false;
    bool stopped = false;
    bool ending = false;
    std::array<pollfd, 4> events{{{process.standardOutput, POLLIN, 0},
                                  {process.standardError, POLLIN, 0},
                                  {process.status, POLLIN, 0},
                                  {process.parentGone, POLLIN, 0}}};
    for (bool ended = false; !ended;) {
        try {
            waitForAny(events, ending ? std::stop_token() : stop,
                       ending ? noTimeLimit : timeoutSeconds - output.seconds);
        } catch (const Stopped&) {
            stopped = true;
        }
        ended = events[2].revents != 0;
        for (std::size_t stream = 0; stream < 2; ++stream) {
            std::string& text = stream == 0 ? output.standardOutput : output.standardError;
            if ((ended || events[stream].revents != 0) && !streams.readSome(events[stream].fd, text))
                events[stream].fd = -1;
        }
        if (!ended && events[3].revents != 0)
            throw CannotRun("the fork server was killed while your script ran");
        output.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        timeoutSeconds = limit();
        if (!ended && !ending && (stopped || streams.flooded() || output.seconds > timeoutSeconds)) {
            timedOut = output.seconds > timeoutSeconds;
            ending = true;
            process.end();
        }
    }
    if (stop.stop_requested())
        throw Stopped();
    int status = 0;
    if (::read(process.status, &status, sizeof status) != sizeof status)
        throw CannotRun("the process that watches your script was killed");

    if (streams.flooded())
        output.outcome = {Outcome::Kind::Flooded,
                          fmt::format("{} MiB or {} lines", mostOutputBytes >> 20, mostOutputLines)};
    else if (timedOut)
        output.outcome = {.kind = Outcome::Kind::TimedOut, .message = fmt::format("{:.3g} s", timeoutSeconds)};
    else
        output.outcome = outcomeOfStatus(status);
    return output;
}

Output runCommand(Command command, double timeoutSeconds, const std::stop_token& stop, std::function<double()> grace) {
    const auto output = makePipe();
    const auto error = makePipe();
    command.output = output.second.get();
    command.error = error.second.get();
    const KeptProcess process(command);
    return collectOutput({output.first.get(), error.first.get(), process.statusSource(), -1,
                          [&process] { process.end(); }, std::move(grace)},
                         timeoutSeconds, stop);
}

std::string lastLineOf(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    return std::string(text.substr(text.find_last_of('\n') + 1, 300));
}

} // namespace sleuth
