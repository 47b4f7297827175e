#pragma once

#include "core/present/timeline/chart.h"
#include "ui/state/selection.h"
#include "ui/support/latest_job.h"
#include "ui/support/worker.h"

#include <QTimer>

namespace sleuth {

class WarmServers;

/// Moves the selection along its timeline, and gets each step's values: from the case, or by a run in the background.
class StepBrowser : public QObject {
    Q_OBJECT
public:
    /// `mayRun` says whether the script of the case on show may be run for values.
    StepBrowser(Selection& selection, std::shared_ptr<WarmServers> warmServers, std::function<bool()> mayRun);

    /// Both are null until the selection's timeline has been read, and if it has none.
    [[nodiscard]] const std::shared_ptr<const StepIndex>& steps() const { return steps_; }
    [[nodiscard]] const std::shared_ptr<const Chart>& chart() const { return chart_; }
    /// The step on show or on its way, or else the source. The rest requires `steps` too.
    [[nodiscard]] std::uint32_t position() const { return position_; }

    void go(std::uint32_t step, bool isOpening = false);
    /// The first move shows the source, where the position waits.
    void move(bool backwards, bool toMarked);
    /// Goes through the marked steps. From the last of them, or from a capture, it starts at the source.
    void setPlaying(bool playing);
    /// Ends the playing, and a run for values.
    void stop();

    [[nodiscard]] bool isPlaying() const { return playing_.isActive(); }
    [[nodiscard]] bool isFetching() const { return fetching_.running() || settling_.isActive(); }

Q_SIGNALS:
    /// `steps` and `chart` are new, or gone.
    void storyChanged();
    void moved();
    void activityChanged();

private:
    void followSelection();
    void adopt(const std::shared_ptr<const StepIndex>& steps, const std::shared_ptr<const Chart>& chart);
    void present();
    void showAbsence(const QString& why);
    void fetch();
    void playOn();
    void endFetching();

    Selection& selection_;
    std::shared_ptr<WarmServers> warmServers_;
    std::function<bool()> mayRun_;
    Story story_;
    std::shared_ptr<const StepIndex> steps_;
    std::shared_ptr<const Chart> chart_;
    std::uint32_t position_ = 0;
    /// A step is on show, or on its way.
    bool wasMoved_ = false;
    bool isOpening_ = false;
    /// Those of the last run for values.
    std::vector<StepValues> fetched_;
    std::set<std::uint32_t> withoutValue_;
    QTimer playing_;
    /// Keeps a drag or a held key from starting a run for every step on its way.
    QTimer settling_;
    LatestJob reading_;
    LatestJob comparing_;
    Worker fetching_;
};

} // namespace sleuth
