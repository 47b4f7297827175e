#pragma once

#include "core/present/heatmap/heatmap.h"
#include "ui/support/latest_job.h"

#include <QObject>

class QMenu;

namespace sleuth {

struct ExportChoice;
class CurrentCase;
class RunOptions;
class VersionsDialog;

/// What can be done with a case: save it, export it, and hold it against an earlier one or other interpreters.
class CaseCommands : public QObject {
public:
    /// The actions belong to `window`. `settleEdits` has the script's edits saved or discarded, or returns false.
    /// `leave` does that too, and sees to it that no results are lost.
    CaseCommands(QWidget& window, CurrentCase& current, RunOptions& options, std::function<bool()> settleEdits,
                 std::function<bool()> leave);
    ~CaseCommands() override;

    [[nodiscard]] QMenu* menu() const { return menu_; }
    /// Other interpreters are being tried.
    [[nodiscard]] bool busy() const;

private:
    void enableActions();
    void takeOptionsOf(const Case& saved);
    void openScenarioOfCase();
    void saveCase();
    void exportCase();
    void write(const CasePtr& found, const ExportChoice& choice);
    void chooseEarlier();
    void compareVersions();
    /// Named after what is open, and beside it if that is the user's own file.
    [[nodiscard]] QString suggestedPath(const QString& suffix) const;

    QWidget& window_;
    CurrentCase& current_;
    RunOptions& options_;
    std::function<bool()> settleEdits_;
    std::function<bool()> leave_;
    QMenu* menu_;
    VersionsDialog* versions_ = nullptr;
    LatestJob loadingEarlier_;
};

} // namespace sleuth
