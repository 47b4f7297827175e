#pragma once

#include "core/present/heatmap/heatmap.h"
#include "core/present/timeline/story.h"

#include <QObject>

namespace sleuth {

struct ShownStep {
    std::uint32_t number = 0;
    SourceLine at;
    /// Why it has no values, if it has none.
    QString absence;
    /// The case opened on it, so it stands for the finding, whose own line still leads.
    bool isOpening = false;
};

/// What the user is looking at. Panels change it and follow it, and know nothing of each other.
class Selection : public QObject {
    Q_OBJECT
public:
    /// A change to one of these may have changed all before it.
    enum class Scope { Element, Runs, Capture, Case };

    [[nodiscard]] const CasePtr& found() const { return found_; }
    /// The case that `report` and the runs belong to: `found`, or one that was made up for a step.
    [[nodiscard]] const CasePtr& shown() const { return stepCase_ ? stepCase_ : found_; }
    /// Null while a step's values are not at hand.
    [[nodiscard]] const CaptureReport* report() const { return report_; }
    /// The same, but null for a step.
    [[nodiscard]] const CaptureReport* capture() const { return step_ ? nullptr : report_; }
    /// The finding's timeline. It stays while captures without findings are looked at.
    [[nodiscard]] const Story& story() const { return story_; }
    /// The step that is shown in a capture's place.
    [[nodiscard]] const std::optional<ShownStep>& step() const { return step_; }
    /// At most one of these two is set.
    [[nodiscard]] const Finding* finding() const { return finding_; }
    [[nodiscard]] const RunFinding* runFinding() const { return runFinding_; }
    /// Of whichever is set, or of the step's timeline. Null if it has none.
    [[nodiscard]] const Origin* origin() const;
    /// The case's comparable runs, and those that have finished since.
    [[nodiscard]] const std::vector<RunPtr>& runs() const { return runs_; }
    [[nodiscard]] const ElementSet& suspects() const { return suspects_; }
    /// Both are set whenever the case has a run.
    [[nodiscard]] const RunPtr& run() const { return run_; }
    [[nodiscard]] const RunPtr& reference() const { return reference_; }
    [[nodiscard]] std::optional<std::uint64_t> element() const { return element_; }
    /// False while it still shows what a new case opened on.
    [[nodiscard]] bool isChosenByUser() const { return chosenByUser_; }

    /// Stays on a capture that the user chose, if the new case has it. Else goes to the worst finding.
    void setCase(CasePtr found);
    /// Without a finding, goes to the capture's worst.
    void showCapture(const CaptureReport& report, const Finding* finding = nullptr);
    void showRunFinding(const RunFinding& finding);
    /// `values` come from `caseOfStep`, and may be null.
    void showStep(const ShownStep& step, CasePtr values);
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
    void leaveStep();
    void followFinding();

    CasePtr found_;
    Story story_;
    std::optional<ShownStep> step_;
    CasePtr stepCase_;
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
