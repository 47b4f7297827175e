#pragma once

#include "core/base/kept_process.h"
#include "core/base/wait.h"
#include "core/model/run.h"

#include <functional>
#include <stop_token>

namespace sleuth {

/// A run that prints more is ended.
inline constexpr std::size_t mostOutputBytes = std::size_t{64} << 20;
inline constexpr std::size_t mostOutputLines = 1'000'000;

/// What a process printed, and how it ended as seen from outside.
struct Output {
    std::string standardOutput;
    std::string standardError;
    Outcome outcome;
    double seconds = 0;
};

struct Watched {
    /// Descriptors, not owned. The first two must not block.
    int standardOutput = -1;
    int standardError = -1;
    /// Gives the wait status, as an int.
    int status = -1;
    /// If this becomes readable, the status will never come.
    int parentGone = -1;
    /// Kills the process, so that its status comes.
    std::function<void()> end;
    /// If set, seconds that are added to the time limit. They may grow while it runs.
    std::function<double()> grace;
};

/// Reads until the process has ended, and ends it past a limit. Throws Stopped, or CannotRun if its parent goes.
[[nodiscard]] Output collectOutput(const Watched& process, double ownSeconds, const std::stop_token& stop);

/// Runs a command, with its output and error replaced by pipes, and collects them.
[[nodiscard]] Output runCommand(Command command, double timeoutSeconds, const std::stop_token& stop,
                                std::function<double()> grace = {});

[[nodiscard]] Outcome outcomeOfStatus(int waitStatus);

/// The last line that is not blank, cut to a length that fits in a sentence.
[[nodiscard]] std::string lastLineOf(std::string_view text);

} // namespace sleuth
