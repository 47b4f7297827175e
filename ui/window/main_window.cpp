#include "ui/window/main_window.h"

#include "ui/cases/case_commands.h"
#include "ui/heatmap/shade_style.h"
#include "ui/hunt/hunt_page.h"
#include "ui/hunt/hunt_runner.h"
#include "ui/lessons/classroom.h"
#include "ui/start/recent_list.h"
#include "ui/start/start_page.h"
#include "ui/state/file_kinds.h"
#include "ui/support/dialogs.h"
#include "ui/support/latest_job.h"
#include "ui/window/page_stack.h"
#include "ui/window/results_page.h"
#include "ui/window/run_bar.h"
#include "ui/window/run_options.h"
#include "ui/window/status_bar.h"

#include <QCloseEvent>
#include <QGuiApplication>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>

namespace sleuth {

MainWindow::MainWindow()
    : options_(new RunOptions),
      caseCommands_(new CaseCommands(
          *this, current_, *options_, [this] { return settleEdits(); }, [this] { return leave(); })),
      results_(new ResultsPage(current_)), huntRunner_(new HuntRunner), pages_(new PageStack) {
    addFileMenu();
    addRunMenu();
    menuBar()->addMenu(caseCommands_->menu());
    menuBar()->addMenu(results_->heatmapMenu());
    menuBar()->addMenu(results_->timelineMenu());
    addHuntMenu();
    addViewMenu();
    classroom_ = new Classroom(*this, current_, [this] { return options_->request().python; });
    menuBar()->addMenu(classroom_->menu());
    addHelpMenu();
    addToolBar(new RunBar(*this, options_));
    start_ = new StartPage({{action("open"), "Open a file…"},
                            {action("paste"), "Paste a snippet"},
                            {action("compare"), "Compare tensors"},
                            {action("hunt"), "Hunt for bugs"}},
                           classroom_->list());
    pages_->addPage(start_);
    pages_->addPage(results_);
    pages_->addPage(hunt_);
    setCentralWidget(pages_);
    setStatusBar(new StatusBar(current_, *huntRunner_));
    setAcceptDrops(true);
    setWindowIcon(swatchIcon(Shade::Differs, palette()));
    resize(1280, 800);
    restoreGeometry(QSettings().value("layout/window").toByteArray());
    resizeWithinScreen(size());
    results_->restoreLayout();

    connect(start_, &StartPage::chosen, this, &MainWindow::openAnother);
    connect(start_, &StartPage::firstStepChosen, this, [this](const QString& name) {
        if (openAnother(name) && !current_.concluded())
            run();
    });
    connect(classroom_, &Classroom::scriptWanted, this, &MainWindow::openAnother);
    connect(results_, &ResultsPage::runWanted, this, &MainWindow::run);
    connect(results_, &ResultsPage::scenarioChosen, this, &MainWindow::openAnother);
    connect(classroom_, &Classroom::runWanted, this, &MainWindow::run);
    connect(classroom_, &Classroom::viewWanted, results_, &ResultsPage::showPrints);
    connect(classroom_, &Classroom::sourceWanted, results_, &ResultsPage::showSource);
    connect(classroom_, &Classroom::paneShown, results_, &ResultsPage::setNarrow);
    connect(&current_, &CurrentCase::changed, this, &MainWindow::showState);
    connect(&current_, &CurrentCase::caseRefused, this, &MainWindow::showRefusal);
    connect(&current_, &CurrentCase::caseOpened, this, [this] {
        if (!current_.casePath().isEmpty())
            start_->recent().addFile(current_.casePath());
    });
    connect(&current_.outbox, &Outbox::written, this, [this](const QString& path) {
        if (isCase(path))
            start_->recent().addFile(path);
    });
    connect(&current_.script, &Script::rewritten, this, [this](bool byAnotherProgram) {
        if (byAnotherProgram && action("runOnSave")->isChecked() && !current_.script.hasEdits())
            current_.run(classroom_->adapt(options_->request()), options_->expected());
    });
    showState();
}

MainWindow::~MainWindow() {
    // The pages refer to the current case, which would otherwise go first.
    disconnect(&current_, nullptr, nullptr, nullptr);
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
    Script& script = current_.script;
    script.noticeChanges();
    if (canRun() && (!script.hasEdits() || save()))
        current_.run(classroom_->adapt(options_->request()), options_->expected());
}

void MainWindow::resizeWithinScreen(QSize size) {
    // Without a display there is only a pretended screen, and a small one.
    const bool hasScreen = QGuiApplication::platformName() != "offscreen";
    if (const QSize fitting = hasScreen ? size.boundedTo(screen()->availableSize()) : size; fitting != this->size())
        resize(fitting);
}

bool MainWindow::canRun() const {
    const Script& script = current_.script;
    return script.isOpen() && !(script.isEditable() && script.text().trimmed().isEmpty());
}

bool MainWindow::settleEdits() {
    if (!current_.script.hasEdits())
        return true;
    const int answer = ask(this, "The script has edits that are not saved.", {"Save them", "Discard them"});
    return answer == 0 ? save() : answer == 1;
}

bool MainWindow::save(const QString& target) {
    Script& script = current_.script;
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
    start_->recent().addFile(script.path());
    return true;
}

void MainWindow::showState() {
    const Script& script = current_.script;
    const bool isOpen = current_.subject() != CurrentCase::Subject::Nothing;
    showsHunt_ &= !isOpen;
    QWidget* const otherwise = showsHunt_ ? static_cast<QWidget*>(hunt_) : start_;
    pages_->showPage(isOpen ? results_ : otherwise);
    const QString name = showsHunt_ ? "Hunt" : current_.name();
    setWindowTitle(name.isEmpty() ? "" : QString(name).replace("[*]", "[*][*]") + "[*]");
    setWindowModified(script.hasEdits());
    action("close")->setEnabled(isOpen || showsHunt_);
    action("reload")->setEnabled(isOpen);
    action("run")->setEnabled(canRun());
    action("run")->setText(script.isKept() ? "&Run again" : "&Run");
    options_->setEnabled(!current_.comparesFiles());
    options_->setOnlyPython(script.isKept() || !isOpen);
    action("save")->setEnabled(script.hasEdits());
    action("saveAs")->setEnabled(script.isEditable());
    action("memcheck")->setEnabled(current_.canMemcheck());
    action("stop")->setEnabled(current_.investigator.running() || current_.outbox.busy() ||
                               current_.stepBrowser.isFetching() || current_.stepBrowser.isPlaying());
    showHuntState();
}

bool MainWindow::idle() const {
    return !current_.investigator.running() && !current_.outbox.busy() && !caseCommands_->busy() &&
           !huntRunner_->busy() && !current_.stepBrowser.isFetching() && LatestJob::allDone();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    // A file that is being written may yet fail, and the user must hear of that while the results are still here.
    if (current_.outbox.busy())
        connect(&current_.outbox, &Outbox::written, this, &QWidget::close, Qt::SingleShotConnection);
    current_.outbox.hurry();
    event->setAccepted(!current_.outbox.busy() && settleEdits());
    if (!event->isAccepted())
        return;
    current_.investigator.abandon();
    huntRunner_->stop();
    QSettings().setValue("layout/window", saveGeometry());
    if (current_.subject() != CurrentCase::Subject::Nothing)
        results_->rememberLayout();
}

} // namespace sleuth
