#include "ui/window/status_bar.h"

#include "core/present/words/numbers.h"
#include "ui/hunt/hunt_runner.h"
#include "ui/state/current_case.h"
#include "ui/state/file_kinds.h"
#include "ui/support/dialogs.h"
#include "ui/support/icons.h"
#include "ui/support/plain_text.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>
#include <QUrl>

namespace sleuth {
namespace {

constexpr int longestName = 40;

QString summaryOf(const Case& found) {
    if (found.files)
        return counted(found.runs.size(), "file") + " compared" +
               (found.files->tolerance ? " within a tolerance" : " bit by bit");
    const QString environment = fromUtf8(describe(found.environment));
    return counted(found.runsMade(), "run") + QString(" in %1 s").arg(found.seconds, 0, 'f', 1) +
           (environment.isEmpty() ? "" : " on " + environment);
}

QString summaryOf(const HuntRunner& hunt) {
    const HuntViewPtr& view = hunt.view();
    if (!hunt.problem().isEmpty())
        return view ? "The hunt cannot go on" : "";
    if (!hunt.hunting() || !view)
        return hunt.hunting() ? "Hunting…" : "";
    return QString("Hunting: %1 of %2 pairs, ").arg(view->summary.cellsDone).arg(view->hunt.cells.size()) +
           counted(view->hunt.hits.size(), "hit");
}

} // namespace

StatusBar::StatusBar(CurrentCase& current, const HuntRunner& hunt) {
    QLabel* status = plainLabel("status");
    status->setWordWrap(false);
    status->setIndent(6);
    // How many runs are needed is not known beforehand.
    auto* busy = new QProgressBar;
    busy->setRange(0, 0);
    busy->setMaximumSize(140, fontMetrics().height());
    busy->hide();
    addWidget(status, 1);
    QLabel* writing = plainLabel("writing");
    writing->setWordWrap(false);
    writing->setMinimumWidth(0);
    addPermanentWidget(writing);
    auto* open = new QToolButton;
    open->setObjectName("openWritten");
    open->setText("Open");
    open->setIcon(icon("open_in_new"));
    open->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    open->setToolTip("Show the file in the program that your desktop has for it");
    addPermanentWidget(open);
    open->hide();
    addPermanentWidget(busy);
    auto* hunting = new QLabel;
    hunting->setObjectName("huntStatus");
    addPermanentWidget(hunting);
    connect(&hunt, &HuntRunner::changed, this, [hunting, &hunt] { hunting->setText(summaryOf(hunt)); });

    const Outbox* outbox = &current.outbox;
    const auto tell = [writing](const QString& pattern) {
        return [writing, pattern](const QString& path) {
            writing->setText(pattern.arg(QFileInfo(path).fileName().left(longestName)));
            writing->setToolTip(plainTip(path));
        };
    };
    connect(outbox, &Outbox::began, this, tell("Writing %1…"));
    connect(outbox, &Outbox::written, this, tell("Wrote %1"));
    connect(outbox, &Outbox::failed, writing, &QLabel::clear);
    connect(outbox, &Outbox::began, open, &QWidget::hide);
    connect(outbox, &Outbox::written, open, [this, open](const QString& path) {
        written_ = QFileInfo(path).absoluteFilePath();
        open->setVisible(!isCase(path)); // A saved case is what the window already shows.
    });
    connect(open, &QToolButton::clicked, this, [this] {
        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(written_)))
            showProblem(window(), "Your desktop has no program that opens " + written_ + ".");
    });

    const Investigator* investigator = &current.investigator;
    connect(investigator, &Investigator::runningChanged, busy, &QWidget::setVisible);
    connect(investigator, &Investigator::progressed, this, [status](const Progress& progress) {
        status->setText(fromUtf8(progress.stage) + "…  " + counted(static_cast<quint64>(progress.runsFinished), "run") +
                        " finished" + fromUtf8(timeLeftText(progress.secondsLeft)));
    });
    connect(investigator, &Investigator::memcheckProgressed, this,
            [status](const QString& stage) { status->setText("Memcheck: " + stage + "…"); });
    connect(&current, &CurrentCase::changed, this, [status, writing, open, &current] {
        if (current.stage() != CurrentCase::Stage::Concluded && !current.outbox.busy()) {
            writing->clear();
            open->hide();
        }
        if (current.stage() == CurrentCase::Stage::NotRun || current.stage() == CurrentCase::Stage::Reading)
            status->clear();
        if (const CasePtr found = current.concluded(); found && !current.investigator.running())
            status->setText((found == current.savedCase() && !current.casePath().isEmpty() ? "A saved case: " : "") +
                            summaryOf(*found));
    });
}

} // namespace sleuth
