#include "ui/window/main_window.h"

#include "ui/cases/case_commands.h"
#include "ui/heatmap/shade_style.h"
#include "ui/hunt/hunt_page.h"
#include "ui/hunt/hunt_runner.h"
#include "ui/lessons/classroom.h"
#include "ui/support/dialogs.h"
#include "ui/support/latest_job.h"
#include "ui/window/results_page.h"
#include "ui/window/run_options.h"
#include "ui/window/start_page.h"
#include "ui/window/status_bar.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QSettings>
#include <QStackedWidget>

namespace sleuth {

MainWindow::MainWindow()
    : options_(new RunOptions),
      caseCommands_(new CaseCommands(*this, inquiry_, *options_, [this] { return settleEdits(); })),
      results_(new ResultsPage(inquiry_)), huntRunner_(new HuntRunner), pages_(new QStackedWidget) {
    addFileMenu();
    addRunMenu();
    menuBar()->addMenu(caseCommands_->menu());
    menuBar()->addMenu(results_->heatmapMenu());
    addHuntMenu();
    addViewMenu();
    classroom_ = new Classroom(*this, inquiry_, [this] { return options_->request().python; });
    menuBar()->addMenu(classroom_->menu());
    addHelpMenu();
    addRunBar();
    start_ = new StartPage(action("open"), action("paste"), action("compare"), action("hunt"), classroom_->list());
    pages_->addWidget(start_);
    pages_->addWidget(results_);
    pages_->addWidget(hunt_);
    setCentralWidget(pages_);
    setStatusBar(new StatusBar(inquiry_, *huntRunner_));
    setAcceptDrops(true);
    setWindowIcon(swatchIcon(Shade::Differs, palette()));
    resize(1280, 800);
    restoreGeometry(QSettings().value("layout/window").toByteArray());
    results_->restoreLayout();

    connect(start_, &StartPage::chosen, this, &MainWindow::openAnother);
    connect(classroom_, &Classroom::scriptWanted, this, &MainWindow::openAnother);
    connect(classroom_, &Classroom::runWanted, this, &MainWindow::run);
    connect(classroom_, &Classroom::viewWanted, results_, &ResultsPage::showPrints);
    connect(classroom_, &Classroom::sourceWanted, results_, &ResultsPage::showSource);
    connect(classroom_, &Classroom::paneShown, results_, &ResultsPage::setNarrow);
    connect(&inquiry_, &Inquiry::changed, this, &MainWindow::showState);
    connect(&inquiry_, &Inquiry::caseRefused, this, &MainWindow::showRefusal);
    connect(&inquiry_, &Inquiry::caseOpened, this, [this] {
        if (!inquiry_.casePath().isEmpty())
            start_->addRecentFile(inquiry_.casePath());
    });
    connect(&inquiry_.script, &Script::rewritten, this, [this](bool byAnotherProgram) {
        if (byAnotherProgram && action("runOnSave")->isChecked() && !inquiry_.script.hasEdits())
            inquiry_.run(classroom_->adapt(options_->request()), options_->expected());
    });
    showState();
}

MainWindow::~MainWindow() {
    // The pages refer to the inquiry, which would otherwise go first.
    disconnect(&inquiry_, nullptr, nullptr, nullptr);
    delete classroom_;
    delete pages_;
    delete caseCommands_;
    delete huntRunner_;
}

void MainWindow::openLesson(const std::string& wanted) {
    classroom_->open(wanted);
}

void MainWindow::run() {
    if (showsHunt_)
        return action("startHunt")->trigger();
    Script& script = inquiry_.script;
    script.noticeChanges();
    if (script.isOpen() && (!script.hasEdits() || save()))
        inquiry_.run(classroom_->adapt(options_->request()), options_->expected());
}

bool MainWindow::settleEdits() {
    if (!inquiry_.script.hasEdits())
        return true;
    const int answer = ask(this, "The script has edits that are not saved.", {"Save them", "Discard them"});
    return answer == 0 ? save() : answer == 1;
}

bool MainWindow::save(const QString& target) {
    Script& script = inquiry_.script;
    script.noticeChanges();
    if (target.isEmpty() && script.isInConflict() &&
        ask(this, "Another program has changed " + script.path() + " too.", {"Overwrite it"}) != 0)
        return false;
    try {
        if (target.isEmpty())
            script.save();
        else
            script.saveAs(target);
    } catch (const std::runtime_error& failure) {
        showProblem(this, failure.what());
        return false;
    }
    start_->addRecentFile(script.path());
    return true;
}

void MainWindow::showState() {
    const Script& script = inquiry_.script;
    const bool isOpen = inquiry_.subject() != Inquiry::Subject::Nothing;
    showsHunt_ &= !isOpen;
    QWidget* const otherwise = showsHunt_ ? static_cast<QWidget*>(hunt_) : start_;
    pages_->setCurrentWidget(isOpen ? results_ : otherwise);
    const QString name = showsHunt_ ? "Hunt" : inquiry_.name();
    setWindowTitle(name.isEmpty() ? "" : QString(name).replace("[*]", "[*][*]") + "[*]");
    setWindowModified(script.hasEdits());
    action("close")->setEnabled(isOpen || showsHunt_);
    action("reload")->setEnabled(isOpen);
    action("run")->setEnabled(script.isOpen());
    action("run")->setIconText(script.isKept() ? "▶ Run again" : "▶ Run");
    options_->setEnabled(!inquiry_.comparesFiles());
    options_->setOnlyPython(script.isKept() || !isOpen);
    action("save")->setEnabled(script.hasEdits());
    action("saveAs")->setEnabled(script.isEditable());
    action("memcheck")->setEnabled(inquiry_.canMemcheck());
    action("stop")->setEnabled(inquiry_.investigator.running() || inquiry_.outbox.busy());
    showHuntState();
}

bool MainWindow::idle() const {
    return !inquiry_.investigator.running() && !inquiry_.outbox.busy() && !caseCommands_->busy() &&
           !huntRunner_->busy() && LatestJob::allDone();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    // A file that is being written may yet fail, and the user must hear of that while the results are still here.
    if (inquiry_.outbox.busy())
        connect(&inquiry_.outbox, &Outbox::written, this, &QWidget::close, Qt::SingleShotConnection);
    inquiry_.outbox.hurry();
    event->setAccepted(!inquiry_.outbox.busy() && settleEdits());
    if (!event->isAccepted())
        return;
    inquiry_.investigator.abandon();
    huntRunner_->stop();
    QSettings().setValue("layout/window", saveGeometry());
    if (inquiry_.subject() != Inquiry::Subject::Nothing)
        results_->rememberLayout();
}

} // namespace sleuth
