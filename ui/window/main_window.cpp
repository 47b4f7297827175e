#include "ui/window/main_window.h"

#include "core/analysis/verdict.h"
#include "core/view/typed_text.h"
#include "ui/heatmap/shade_style.h"
#include "ui/support/dialogs.h"
#include "ui/support/latest_job.h"
#include "ui/support/plain_text.h"
#include "ui/window/results_page.h"
#include "ui/window/run_options.h"
#include "ui/window/start_page.h"
#include "ui/window/status_bar.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QStackedWidget>

namespace sleuth {
namespace {

QString droppedFile(const QMimeData& data) {
    return data.urls().size() == 1 ? data.urls().first().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow() : options_(new RunOptions), results_(new ResultsPage(inquiry_)), pages_(new QStackedWidget) {
    addFileMenu();
    addRunMenu();
    menuBar()->addMenu(results_->heatmapMenu());
    addViewMenu();
    addHelpMenu();
    addRunBar();
    start_ = new StartPage(action("open"), action("paste"));
    pages_->addWidget(start_);
    pages_->addWidget(results_);
    setCentralWidget(pages_);
    setStatusBar(new StatusBar(inquiry_));
    setAcceptDrops(true);
    setWindowIcon(swatchIcon(Shade::Differs, palette()));
    resize(1280, 800);
    restoreGeometry(QSettings().value("layout/window").toByteArray());
    results_->restoreLayout();

    connect(start_, &StartPage::chosen, this, &MainWindow::openAnother);
    connect(&inquiry_, &Inquiry::changed, this, &MainWindow::showState);
    connect(&inquiry_.script, &Script::rewritten, this, [this](bool byAnotherProgram) {
        if (byAnotherProgram && action("runOnSave")->isChecked() && !inquiry_.script.hasEdits())
            inquiry_.run(options_->request());
    });
    showState();
}

MainWindow::~MainWindow() {
    // The pages refer to the inquiry, which would otherwise go first.
    disconnect(&inquiry_, nullptr, nullptr, nullptr);
    delete pages_;
}

void MainWindow::open(const Request& request) {
    options_->take(request);
    start_->showError({});
    try {
        inquiry_.open(request.scenario);
    } catch (const std::exception& failure) {
        inquiry_.open({});
        start_->showError(fromUtf8(asSentence(failure.what())));
    }
    if (inquiry_.script.isOpen() && !inquiry_.script.isBuiltIn())
        start_->addRecentFile(inquiry_.script.path());
    pages_->currentWidget()->setFocus();
}

void MainWindow::openAnother(const QString& pathOrName) {
    if (settleEdits())
        open({.scenario = pathOrName.toStdString(), .python = options_->request().python});
}

void MainWindow::openSnippet(const QString& snippet) {
    try {
        const std::string script = scriptFromSnippet(snippet.toStdString());
        openAnother(Script::writeScratchFile("snippet.py", QByteArray::fromStdString(script)));
    } catch (const std::runtime_error& failure) {
        showProblem(this, failure.what());
    }
}

void MainWindow::run() {
    Script& script = inquiry_.script;
    script.noticeChanges();
    if (script.isOpen() && (!script.hasEdits() || save()))
        inquiry_.run(options_->request());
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
    pages_->setCurrentWidget(script.isOpen() ? static_cast<QWidget*>(results_) : start_);
    const QString name = QFileInfo(fromUtf8(script.scenario().name)).fileName();
    setWindowTitle(name.isEmpty() ? "" : QString(name).replace("[*]", "[*][*]") + "[*]");
    setWindowModified(script.hasEdits());
    for (const char* each : {"run", "close", "reload"})
        action(each)->setEnabled(script.isOpen());
    action("save")->setEnabled(script.hasEdits());
    action("saveAs")->setEnabled(script.isEditable());
    action("memcheck")->setEnabled(inquiry_.canMemcheck());
    action("stop")->setEnabled(inquiry_.investigator.running());
}

bool MainWindow::idle() const {
    return !inquiry_.investigator.running() && LatestJob::allDone();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(settleEdits());
    if (!event->isAccepted())
        return;
    inquiry_.investigator.abandon();
    QSettings().setValue("layout/window", saveGeometry());
    if (inquiry_.script.isOpen())
        results_->rememberLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedFile(*event->mimeData()).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    openAnother(droppedFile(*event->mimeData()));
}

} // namespace sleuth
