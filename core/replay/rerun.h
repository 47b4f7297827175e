#pragma once

#include "core/engine/answers/answer_files.h"
#include "core/engine/investigate.h"

namespace sleuth {

class Runner;
class Workspace;

/// A saved case, made ready to be investigated again. Making one runs nothing. Keep it until the runs, and memcheck,
/// are done: it may hold a copy of the source.
class Rerun {
public:
    /// Throws CannotRun if the case has nothing to run.
    explicit Rerun(const Case& saved);

    /// For single runs. Throws CannotRun or Stopped.
    [[nodiscard]] std::unique_ptr<Runner> prepare(const std::stop_token& stop) const;

    /// With the case's scenario, arguments and options, and its interpreter if that is still there.
    Request request;

    /// Those that it got from files.
    AnswerFiles answers;

private:
    void locateScenario(const Case& saved);

    std::shared_ptr<const Workspace> copy_;
};

} // namespace sleuth
