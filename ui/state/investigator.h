#pragma once

#include "core/analysis/investigate.h"
#include "core/view/heatmap.h"

#include <QObject>

#include <thread>

namespace sleuth {

class Memchecker;

/// Runs `investigate`, or memcheck, on a worker and reports on the GUI thread. Only its destructor waits.
class Investigator : public QObject {
    Q_OBJECT
public:
    Investigator();

    /// Abandons the investigation in progress.
    void start(Request request);
    /// Adds memcheck's evidence to a copy of a concluded case.
    void startMemcheck(const CasePtr& found, double timeoutSeconds);
    /// Ends the runs in flight; `concluded` follows, with the finished ones.
    void stop() { worker_.request_stop(); }
    /// Like `stop`, but nothing more is reported.
    void abandon();

    [[nodiscard]] bool running() const { return running_; }

Q_SIGNALS:
    void runningChanged(bool running);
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

private:
    /// Has a function called on the GUI thread, unless the work was abandoned.
    using Report = std::function<void(std::function<void()>)>;

    void launch(std::function<void(const Report&, const std::stop_token&)> work);
    void investigateOnWorker(const Request& request, const Report& report, const std::stop_token& stop);
    void setRunning(bool running);

    /// Tells the reports of the newest investigation from those of abandoned ones.
    int generation_ = 0;
    bool running_ = false;
    /// Both stay warm, so that a run after an edit skips the import.
    std::shared_ptr<WarmServers> warmServers_;
    std::shared_ptr<Memchecker> memchecker_;
    std::jthread worker_;
};

} // namespace sleuth
