// How MainWindow opens things. None of it runs a scenario.

#include "core/present/words/typed_text.h"
#include "ui/start/recent_list.h"
#include "ui/start/start_page.h"
#include "ui/state/file_kinds.h"
#include "ui/support/dialogs.h"
#include "ui/support/plain_text.h"
#include "ui/window/main_window.h"
#include "ui/window/module_dialog.h"
#include "ui/window/page_stack.h"
#include "ui/window/results_page.h"
#include "ui/window/run_options.h"

#include <QDir>
#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>

namespace sleuth {
namespace {

QStringList droppedFiles(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    return paths;
}

} // namespace

void MainWindow::open(const Request& request) {
    const QString path = fromUtf8(request.scenario);
    options_->take(request);
    start_->showError({});
    showsHunt_ = false;
    if (!request.isModule && isHunt(path)) {
        current_.open({});
        return openHunt(path);
    }
    if (isCase(path)) // It is listed again once it has been read.
        start_->recent().removeFile(path);
    try {
        if (request.isModule)
            current_.openModule(request.scenario);
        else if (isCase(path))
            current_.openCase(path);
        else if (holdsTensors(path))
            compare({path});
        else
            current_.open(request.scenario);
    } catch (const std::exception& failure) {
        current_.open({});
        showRefusal(messageOf(failure));
    }
    if (current_.script.hasFile() && !current_.script.isBuiltIn() && canRun())
        start_->recent().addFile(current_.script.path());
    pages_->page()->setFocus();
}

void MainWindow::compare(const QStringList& paths) {
    Comparison comparison = current_.subject() == CurrentCase::Subject::Files ? current_.comparison() : Comparison();
    for (const QString& path : paths)
        comparison.paths << QFileInfo(path).absoluteFilePath();
    start_->showError({});
    current_.compare(comparison);
}

void MainWindow::showRefusal(const Message& why) {
    start_->showError(sentenceFor(why));
}

bool MainWindow::leave() {
    const bool isRunning = current_.investigator.running() && current_.stage() != CurrentCase::Stage::Reading;
    if (isRunning &&
        ask(this, current_.name() + " is still being run. If you leave, that work is lost.", {"Leave"}) != 0)
        return false;
    if (!settleEdits())
        return false;
    const auto entry = KeptResults::entryOf(current_, options_->expected());
    const bool isSafe = !entry || kept_.keep(*entry);
    listKeptResults();
    return isSafe || ask(this,
                         "There is no room to keep the results of " + current_.name() +
                             ". To keep them in a file, cancel and choose Save case.",
                         {"Discard them"}) == 0;
}

void MainWindow::listKeptResults() {
    std::vector<RecentList::Result> results;
    for (const KeptResults::Entry& entry : kept_.entries())
        results.push_back(
            {entry.key, entry.name, counted(entry.found->runs.size(), entry.found->files ? "file" : "run")});
    start_->recent().setResults(std::move(results));
}

void MainWindow::goBackTo(const KeptResults::Entry& entry) {
    if (entry.subject == CurrentCase::Subject::Files)
        return current_.compare(entry.comparison);
    if (entry.subject == CurrentCase::Subject::SavedCase)
        return current_.showCase(entry.found, entry.name);
    if (entry.request.isModule)
        QDir::setCurrent(entry.folder);
    open(entry.request);
    if (!current_.script.isOpen()) // Its file is gone, but the case has its source.
        return current_.showCase(entry.found, entry.name);
    options_->setExpected(entry.expected);
    current_.resume(entry.attempt, entry.found);
}

bool MainWindow::openAnother(const QString& pathOrName) {
    // A saved case's interpreter is a stranger's choice, and not one to carry over.
    const bool keepsPython = current_.subject() != CurrentCase::Subject::SavedCase;
    const bool addsAFile = current_.subject() == CurrentCase::Subject::Files && holdsTensors(pathOrName);
    if (!addsAFile && !leave())
        return false;
    if (const auto entry = kept_.take(pathOrName)) {
        listKeptResults();
        goBackTo(*entry);
    } else {
        open({.scenario = pathOrName.toStdString(), .python = keepsPython ? options_->request().python : ""});
    }
    return true;
}

void MainWindow::openFiles(const QStringList& paths) {
    if (paths.size() == 1)
        openAnother(paths.first());
    else if (!paths.isEmpty() && (current_.subject() == CurrentCase::Subject::Files || leave()))
        compare(paths);
}

void MainWindow::openModule() {
    if (!leave())
        return;
    if (std::optional<Request> request = askForModule(this)) {
        request->python = options_->request().python;
        open(*request);
    }
}

void MainWindow::openSnippet(const QString& snippet) {
    try {
        const std::string script = scriptFromSnippet(snippet.toStdString());
        const QByteArray contents = fromUtf8(script).trimmed().isEmpty() ? "" : QByteArray::fromStdString(script);
        if (openAnother(Script::writeScratchFile("snippet.py", contents)) && contents.isEmpty()) {
            results_->showSource();
            results_->findChild<QWidget*>("source")->setFocus();
        }
    } catch (const std::runtime_error& failure) {
        showProblem(this, failure.what());
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedFiles(*event->mimeData()).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    openFiles(droppedFiles(*event->mimeData()));
}

} // namespace sleuth
