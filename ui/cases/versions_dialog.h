#pragma once

#include "core/engine/investigate.h"
#include "ui/state/expected_answers.h"
#include "ui/support/latest_job.h"
#include "ui/support/worker.h"

#include <QDialog>

class QLabel;
class QLayout;
class QLineEdit;
class QPushButton;

namespace sleuth {

class CheckList;
class Outbox;
class VersionsTable;

/// Runs scenarios on several interpreters, to see where a bug comes and goes. Closing it stops the runs.
class VersionsDialog : public QDialog {
public:
    VersionsDialog(QWidget* parent, Outbox& outbox);

    /// Ticks the request's scenario, if it has one, and takes its options for every run.
    void offer(const Request& request, const ExpectedAnswers& expected);

    [[nodiscard]] VersionsTable& table() const { return *table_; }
    [[nodiscard]] bool busy() const { return worker_.running(); }

protected:
    void hideEvent(QHideEvent* event) override;

private:
    struct Job {
        Request request;
        ExpectedAnswers expected;
    };

    [[nodiscard]] QLayout* makeChoices();
    QPushButton* addButton(const char* name, const QString& text, const QString& tip, std::function<void()> perform);
    void findAllInterpreters();
    void getTorch(const std::string& version, bool agreed);
    void run();
    void exportTable();
    void enableControls();

    Outbox& outbox_;
    CheckList* scenarios_;
    CheckList* interpreters_;
    QLineEdit* torchVersion_;
    QWidget* choices_;
    VersionsTable* table_;
    QLabel* status_;
    QPushButton* run_ = nullptr;
    QPushButton* stop_ = nullptr;
    QPushButton* export_ = nullptr;
    Request options_;
    /// The arguments, the expected answers and being a module go with one scenario alone.
    std::map<std::string, Job> offered_;
    LatestJob search_;
    Worker worker_;
};

} // namespace sleuth
