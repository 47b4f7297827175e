// How MainWindow leads to the hunt, and from a hit to its case.

#include "ui/hunt/hunt_form.h"
#include "ui/hunt/hunt_page.h"
#include "ui/hunt/hunt_runner.h"
#include "ui/start/recent_list.h"
#include "ui/start/start_page.h"
#include "ui/support/command.h"
#include "ui/support/dialogs.h"
#include "ui/support/plain_text.h"
#include "ui/window/main_window.h"
#include "ui/window/run_options.h"

#include <QMenuBar>

namespace sleuth {

void MainWindow::addHuntMenu() {
    QMenu* menu = menuBar()->addMenu("H&unt");
    const auto add = [&](const UserCommand& command, const QString& onButton, std::function<void()> perform) {
        QAction* added = addCommand(*this, command, std::move(perform));
        added->setIconText(onButton);
        menu->addAction(added);
    };
    add({"hunt", "&Hunt through operators", "Ctrl+H",
         "Go to the hunt, which tries torch's operators, or your own, for bugs that nobody has reported", "bug_report"},
        {}, [this] {
            if (openAnother({}))
                showHunt();
        });
    add({"openHunt", "&Open a hunt…", {}, "Show an earlier or a merged hunt, from its JSON", "folder_open"}, {},
        [this] {
            const QString path = askForFile(this, "Open a hunt's JSON", HuntRunner::home());
            if (!path.isEmpty() && openAnother({}))
                openHunt(path);
        });
    menu->addSeparator();
    add({"startHunt", "&Start", {}, "Begin a new hunt with these settings, on the Python in the toolbar", "play_arrow"},
        "Start", [this] {
            HuntRequest request = hunt_->form().request();
            request.python = options_->request().python;
            huntRunner_->start(std::move(request));
        });
    add({"stopHunt", "S&top", {}, "Stop the hunt, and keep the finished cells", "stop"}, "Stop",
        [this] { huntRunner_->stop(); });
    add({"resumeHunt", "&Resume", {}, "Go on with the pending cells, under the hunt's own settings", "skip_next"},
        "Resume", [this] { resumeHunt(); });

    hunt_ = new HuntPage(*huntRunner_, action("startHunt"), action("stopHunt"), action("resumeHunt"));
    connect(hunt_, &HuntPage::hitActivated, this, &MainWindow::openHit);
    connect(huntRunner_, &HuntRunner::changed, this, &MainWindow::showHuntState);
    connect(huntRunner_, &HuntRunner::located, this, [this] { start_->recent().addFile(huntRunner_->path()); });
}

void MainWindow::showHunt() {
    showsHunt_ = true;
    showState();
    hunt_->setFocus();
}

void MainWindow::showHuntState() {
    action("startHunt")->setEnabled(showsHunt_ && !huntRunner_->busy());
    action("stopHunt")->setEnabled(huntRunner_->activity() == HuntRunner::Activity::Hunting);
    action("resumeHunt")->setEnabled(showsHunt_ && huntRunner_->canResume());
    action("hunt")->setEnabled(!showsHunt_);
    action("hunt")->setText(huntRunner_->view() || huntRunner_->busy() ? "Back to the &hunt"
                                                                       : "&Hunt through operators");
    if (showsHunt_) {
        action("run")->setEnabled(action("startHunt")->isEnabled());
        action("stop")->setEnabled(action("stopHunt")->isEnabled());
    }
}

void MainWindow::openHunt(const QString& path) {
    if (!huntRunner_->hunting() ||
        (!huntRunner_->isAt(path) &&
         ask(this, "A hunt is running. It can be resumed from its folder.", {"Stop it, and open the other"}) == 0))
        huntRunner_->open(path);
    showHunt();
}

std::string MainWindow::pythonForHunt() const {
    return huntRunner_->python().isEmpty() ? options_->request().python : huntRunner_->python().toStdString();
}

QString MainWindow::warningBeforeRunning(const QString& what) const {
    const Hunt& hunt = huntRunner_->view()->hunt;
    if (huntRunner_->python().isEmpty())
        return "The hunt ran on torch " + fromUtf8(hunt.torchVersion) + " in " + fromUtf8(hunt.python) +
               ", which is not on this machine. This runs " + what + " on the Python in the toolbar.";
    return huntRunner_->isTrusted() ? QString()
                                    : "The hunt was not made in this window. This runs " + what + " with " +
                                          huntRunner_->python() + ", as the hunt's file says.";
}

void MainWindow::resumeHunt() {
    if (pythonForHunt().empty()) // Which would mean the hunt's own.
        return showProblem(this, "The hunt's interpreter is not on this machine. Choose one that has torch " +
                                     fromUtf8(huntRunner_->view()->hunt.torchVersion) +
                                     " under Python in the toolbar.");
    const HuntSettings settings = huntRunner_->view()->hunt.settings;
    const QString warning =
        warningBeforeRunning(settings.callsFile.empty() ? "torch's samples" : fromUtf8(settings.callsFile));
    if (!warning.isEmpty() && ask(this, warning, {"Resume it"}) != 0)
        return;
    hunt_->form().take(settings);
    HuntRequest request = hunt_->form().request();
    request.python = pythonForHunt();
    huntRunner_->resume(std::move(request));
}

void MainWindow::openHit(const Hit& hit) {
    QString script;
    try {
        script = huntRunner_->scriptOf(hit);
    } catch (const std::runtime_error& failure) {
        return showProblem(this, failure.what());
    }
    const QString warning = warningBeforeRunning(script);
    const int answer = warning.isEmpty() ? 0 : ask(this, warning, {"Run it", "Only open it"});
    if (answer < 0)
        return;
    open({.scenario = script.toStdString(), .python = pythonForHunt()});
    if (answer == 0) {
        huntRunner_->trust();
        run();
    }
}

} // namespace sleuth
