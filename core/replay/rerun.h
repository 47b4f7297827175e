#pragma once

#include "core/engine/answers/expected.h"
#include "core/engine/investigate.h"

namespace sleuth {

class Workspace;

/// A saved case, made ready to be investigated again. Making one runs nothing. Keep it until the runs, and memcheck,
/// are done: it may hold a copy of the source.
class Rerun {
public:
    /// Throws CannotRun if the case has nothing to run.
    explicit Rerun(const Case& saved);

    /// With the case's scenario, arguments and options, and its interpreter if that is still there.
    Request request;

    /// Gives the new case the scenario's name, notes on what is not as it was, and the expected answers that came from
    /// files, unless it has been given others.
    void finish(Case& found) const;

private:
    void locateScenario(const Case& saved);
    void applyOptions(const std::vector<std::string>& options);

    std::string name_;
    std::shared_ptr<const Workspace> copy_;
    std::vector<NamedAnswer> answers_;
    std::vector<std::string> answerOptions_;
    std::vector<std::string> notes_;
};

/// The words after `tensorsleuth` that made the case.
[[nodiscard]] std::vector<std::string> commandOf(const Case& found);

} // namespace sleuth
