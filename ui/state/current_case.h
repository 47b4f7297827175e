#pragma once

#include "core/compare/fix_status.h"
#include "ui/state/investigator.h"
#include "ui/state/outbox.h"
#include "ui/state/script.h"
#include "ui/state/selection.h"
#include "ui/state/step_browser.h"
#include "ui/support/latest_job.h"

namespace sleuth {

/// Tensors that were saved elsewhere, to be taken as the runs of one case.
struct Comparison {
    QStringList paths;
    std::optional<Tolerance> tolerance;

    bool operator==(const Comparison&) const = default;
};

/// What is open, its investigation and the results, with what ties them: which text a verdict is about.
class CurrentCase : public QObject {
    Q_OBJECT
public:
    enum class Subject { Nothing, Scenario, SavedCase, Files };
    enum class Stage { NotRun, Reading, Running, VerdictSoFar, Concluded };

    /// What was run, and what came of it.
    struct Attempt {
        Request request;
        QString text;
        /// A compiled program has these, and no text.
        QByteArray bytes;
        CasePtr found;
    };

    CurrentCase();

    Script script;
    Selection selection;
    Investigator investigator;
    StepBrowser stepBrowser{selection, investigator.warmServers(), [this] { return ranHere(); }};
    Outbox outbox;

    /// These forget the results, and run nothing. An empty name closes what is open. Throws CannotRun.
    void open(const std::string& pathOrName);
    void openModule(const std::string& name);
    /// Ends in `caseOpened` or `caseRefused`.
    void openCase(const QString& path);
    /// Shows a case that has no file like a saved one.
    void showCase(const CasePtr& found, const QString& name);
    /// Opens the saved case's scenario as it is today, with the case as the earlier one. Throws CannotRun.
    void openScenarioOfCase();
    /// With fewer than two files, waits for more.
    void compare(const Comparison& comparison);
    /// Reads what is open from the disk again, and drops the edits.
    void reload();

    /// Runs the script as it is on disk. Takes all but the scenario from `options`.
    /// A saved case is run as it was, and takes only the interpreter.
    void run(Request options, const ExpectedAnswers& expected = {});
    /// Brings back what `attempt` and `concluded` gave when this scenario was last open.
    void resume(const Attempt& attempt, const CasePtr& found);
    /// Requires `canMemcheck`.
    void memcheck();
    /// Makes every later verdict on this subject say what became of that case's findings.
    void setEarlier(const CasePtr& found, const QString& name);
    /// Off while something else judges the edits, so that the user does not get two answers.
    void setTracesEdits(bool traces) { tracesEdits_ = traces; }
    /// On while a lesson asks for the fix: the verdict then comes without advice.
    void setHidesAnswers(bool hides);

    /// What `run` would ask for.
    [[nodiscard]] Request requestWith(Request options) const;
    [[nodiscard]] bool hidesAnswers() const { return hidesAnswers_; }
    [[nodiscard]] Subject subject() const { return subject_; }
    [[nodiscard]] const Attempt& attempt() const { return attempt_; }
    [[nodiscard]] Stage stage() const { return stage_; }
    /// For the window's title. Empty if nothing is open.
    [[nodiscard]] QString name() const;
    /// Empty unless a case is open that came from a file.
    [[nodiscard]] const QString& casePath() const { return casePath_; }
    /// As it was read, also after it has been run again. Null unless one is open.
    [[nodiscard]] const CasePtr& savedCase() const { return saved_; }
    /// Also of a saved case that compares files.
    [[nodiscard]] const Comparison& comparison() const { return comparison_; }
    [[nodiscard]] bool comparesFiles() const { return subject_ == Subject::Files || !comparison_.paths.isEmpty(); }
    /// Null until there is a final verdict.
    [[nodiscard]] CasePtr concluded() const { return stage_ == Stage::Concluded ? selection.found() : nullptr; }
    /// False for a case from a file: its interpreter and its code are a stranger's until the user runs it again.
    [[nodiscard]] bool ranHere() const { return casePath_.isEmpty() || selection.found() != saved_; }
    [[nodiscard]] bool hasEarlier() const { return earlier_ != nullptr; }
    /// What became of the findings of the earlier case, or else of the run before an edit.
    [[nodiscard]] const std::optional<std::vector<TrackedFinding>>& tracked() const { return tracked_; }
    /// Memcheck runs the script again, so it must still be the one that was judged.
    [[nodiscard]] bool canMemcheck() const;
    /// False once the text has changed, so that the verdict's line numbers may be wrong.
    [[nodiscard]] bool textIsAsRun() const {
        return script.file().bytes == attempt_.bytes && script.text() == attempt_.text;
    }
    /// What the last edit did to the findings, or that the verdict is older than the text. May be empty.
    [[nodiscard]] QString remark() const;

Q_SIGNALS:
    void changed();
    /// Something else is being opened.
    void subjectReplaced();
    void fatesChanged();
    void caseOpened();
    /// Nothing is open then.
    void caseRefused(const sleuth::Message& why);

private:
    void begin(Subject subject);
    void enter(Stage stage, const CasePtr& found);
    void conclude(const CasePtr& found);
    void traceChanges();
    void showKeptSource(const CasePtr& found);
    void showRead(const CasePtr& found);
    void showFailure(const Message& why);

    Subject subject_ = Subject::Nothing;
    Stage stage_ = Stage::NotRun;
    QString casePath_;
    QString caseName_;
    CasePtr saved_;
    Comparison comparison_;
    Attempt attempt_;
    /// The last one that came to a verdict, which a typing error in between must not displace.
    Attempt judged_;
    QString remark_;
    CasePtr earlier_;
    QString earlierName_;
    /// The verdict before the last edit, if nothing but the text has changed since.
    CasePtr beforeEdit_;
    bool tracesEdits_ = true;
    bool hidesAnswers_ = false;
    /// The script is being run again unchanged, and its last results had memcheck's.
    bool repeatsMemcheck_ = false;
    std::optional<std::vector<TrackedFinding>> tracked_;
    LatestJob tracing_;
};

} // namespace sleuth
