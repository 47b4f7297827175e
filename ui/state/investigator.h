#pragma once

#include "core/engine/investigate.h"
#include "core/present/heatmap/heatmap.h"
#include "ui/state/expected_answers.h"
#include "ui/support/worker.h"

namespace sleuth {

class Memchecker;

/// Comes to a case on a worker, by running, by memcheck or by reading files, and reports on the GUI thread.
/// After a stop, `concluded` follows with the finished runs.
class Investigator : public Worker {
    Q_OBJECT
public:
    Investigator();
    ~Investigator() override { finish(); }

    /// Each abandons the work in progress.
    void start(Request request, const ExpectedAnswers& expected);
    /// Runs the source that a case keeps, with its own arguments and options. `python` may be empty.
    void startAgain(const CasePtr& saved, const std::string& python);
    /// Adds memcheck's evidence to a copy of a concluded case.
    void startMemcheck(const CasePtr& found, double timeoutSeconds);
    /// Ends in `wasRead`, or in `failed` if `read` throws.
    void startReading(std::function<Case(const std::stop_token&)> read);

    [[nodiscard]] const std::shared_ptr<WarmServers>& warmServers() const { return warmServers_; }

Q_SIGNALS:
    void progressed(const sleuth::Progress& progress);
    void runFinished(const sleuth::RunPtr& run);
    /// The baseline's captures, before anything is known about them.
    void baselineFinished(const sleuth::CasePtr& unjudged);
    /// A verdict that may still change.
    void foundSoFar(const sleuth::CasePtr& found);
    void concluded(const sleuth::CasePtr& found);

    void memcheckProgressed(const QString& stage);
    /// Null after a stop.
    void memchecked(const sleuth::CasePtr& found);

    void wasRead(const sleuth::CasePtr& found);

private:
    [[nodiscard]] Observer observerFor(const Report& report);

    /// Both stay warm, so that a run after an edit skips the import.
    std::shared_ptr<WarmServers> warmServers_;
    std::shared_ptr<Memchecker> memchecker_;
};

} // namespace sleuth
