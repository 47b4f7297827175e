#pragma once

#include "core/present/heatmap/heatmap.h"

#include <QObject>

namespace sleuth {

/// What the user is looking at. Panels change it and follow it, and know nothing of each other.
class Selection : public QObject {
    Q_OBJECT
public:
    /// A change to one of these may have changed all before it.
    enum class Scope { Element, Runs, Capture, Case };

    [[nodiscard]] const CasePtr& found() const { return found_; }
    [[nodiscard]] const CaptureReport* report() const { return report_; }
    /// At most one of these two is set.
    [[nodiscard]] const Finding* finding() const { return finding_; }
    [[nodiscard]] const RunFinding* runFinding() const { return runFinding_; }
    /// Of whichever is set. Null if it has none.
    [[nodiscard]] const Origin* origin() const;
    /// The case's comparable runs, and those that have finished since.
    [[nodiscard]] const std::vector<RunPtr>& runs() const { return runs_; }
    [[nodiscard]] const ElementSet& suspects() const { return suspects_; }
    /// Both are set whenever the case has a run.
    [[nodiscard]] const RunPtr& run() const { return run_; }
    [[nodiscard]] const RunPtr& reference() const { return reference_; }
    [[nodiscard]] std::optional<std::uint64_t> element() const { return element_; }

    /// Stays on a capture that the user chose, if the new case has it. Else goes to the worst finding.
    void setCase(CasePtr found);
    /// Without a finding, goes to the capture's worst.
    void showCapture(const CaptureReport& report, const Finding* finding = nullptr);
    void showRunFinding(const RunFinding& finding);
    void addRun(const RunPtr& run);
    void showRuns(RunPtr run, RunPtr reference);
    void pick(std::uint64_t element);
    /// Picks, and asks the heatmap to zoom in on it.
    void goTo(std::uint64_t element);

Q_SIGNALS:
    void changed(sleuth::Selection::Scope scope);
    void runAdded();
    void closeUpWanted();

private:
    void focus(const CaptureReport* report, const Finding* finding);

    CasePtr found_;
    const CaptureReport* report_ = nullptr;
    const Finding* finding_ = nullptr;
    const RunFinding* runFinding_ = nullptr;
    std::vector<RunPtr> runs_;
    ElementSet suspects_;
    RunPtr run_;
    RunPtr reference_;
    std::optional<std::uint64_t> element_;
    bool chosenByUser_ = false;
};

} // namespace sleuth
