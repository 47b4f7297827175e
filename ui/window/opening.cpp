// How MainWindow opens things. None of it runs a scenario.

#include "core/present/words/typed_text.h"
#include "ui/state/file_kinds.h"
#include "ui/support/dialogs.h"
#include "ui/support/plain_text.h"
#include "ui/window/main_window.h"
#include "ui/window/module_dialog.h"
#include "ui/window/run_options.h"
#include "ui/window/start_page.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QStackedWidget>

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
    if (current_.script.hasFile() && !current_.script.isBuiltIn())
        start_->addRecentFile(current_.script.path());
    pages_->currentWidget()->setFocus();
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

void MainWindow::openAnother(const QString& pathOrName) {
    // A saved case's interpreter is a stranger's choice, and not one to carry over.
    const bool keepsPython = current_.subject() != CurrentCase::Subject::SavedCase;
    if (settleEdits())
        open({.scenario = pathOrName.toStdString(), .python = keepsPython ? options_->request().python : ""});
}

void MainWindow::openFiles(const QStringList& paths) {
    if (paths.size() == 1)
        openAnother(paths.first());
    else if (!paths.isEmpty() && settleEdits())
        compare(paths);
}

void MainWindow::openModule() {
    if (!settleEdits())
        return;
    if (std::optional<Request> request = askForModule(this)) {
        request->python = options_->request().python;
        open(*request);
    }
}

void MainWindow::openSnippet(const QString& snippet) {
    try {
        const std::string script = scriptFromSnippet(snippet.toStdString());
        openAnother(Script::writeScratchFile("snippet.py", QByteArray::fromStdString(script)));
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
