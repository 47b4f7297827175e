#include "core/replay/trace_versions.h"

#include "core/engine/plan/experiment.h"
#include "core/replay/rerun.h"

namespace sleuth {
namespace {

/// Repeats a case's baseline with its steps watched.
class WatchedVersion {
public:
    WatchedVersion(const Case& found, const std::string& interpreter, const std::stop_token& stop)
        : baseline_(found.runs.front()), rerun_(found) {
        rerun_.request.python = interpreter; // The case names the program behind a wrapper script.
        runner_ = rerun_.prepare(stop);
        lab_ = std::make_unique<Lab>(*runner_, 1, stop);
    }

    [[nodiscard]] RunPtr run(const StepWatch& watch) const {
        return runSideBySide(*lab_, {baseline_->conditions.with({.stepWatch = watch})}, *baseline_,
                             rerun_.request.timeoutSeconds)
            .front();
    }

private:
    RunPtr baseline_;
    Rerun rerun_;
    std::unique_ptr<Runner> runner_;
    std::unique_ptr<Lab> lab_;
};

} // namespace

std::vector<VersionParting> traceVersions(const VersionTable& table, std::span<const Case> cases,
                                          const std::stop_token& stop) {
    using Column = VersionTable::Column;
    return findVersionPartings(
        table, cases,
        [&](const Case& older, const Column& olderColumn, const Case& newer, const Column& newerColumn) -> RunOnBoth {
            if (!Rerun(newer).request.findsOrigins)
                return {};
            return [one = std::make_shared<WatchedVersion>(older, olderColumn.interpreter, stop),
                    other = std::make_shared<WatchedVersion>(newer, newerColumn.interpreter, stop)](
                       const StepWatch& ofOlder, const StepWatch& ofNewer) {
                return Contrast{one->run(ofOlder), other->run(ofNewer)};
            };
        });
}

} // namespace sleuth
