#include "ui/hunt/hunt_runner.h"
#include "ui/support/command.h"
#include "ui/support/dialogs.h"
#include "ui/support/theme.h"
#include "ui/window/main_window.h"
#include "ui/window/results_page.h"
#include "ui/window/run_options.h"
#include "ui/window/shortcut_sheet.h"

#include <QActionGroup>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenuBar>
#include <QSettings>
#include <QToolBar>

namespace sleuth {

QAction* MainWindow::action(const char* name) const {
    return findChild<QAction*>(name, Qt::FindDirectChildrenOnly);
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    const auto add = [&](const UserCommand& command, std::function<void()> perform) {
        menu->addAction(addCommand(*this, command, std::move(perform)));
    };
    add({"open", "&Open…", "Ctrl+O", "Open a script, a program, a saved case or a hunt, without running it"}, [this] {
        const Script& script = current_.script;
        const QString near = script.hasFile() && !script.isBuiltIn() ? script.path() : current_.casePath();
        openFiles(
            askForFiles(this, "Open a script, a program, a case, a hunt, or tensor files", QFileInfo(near).path()));
    });
    add({"openModule", "Open a &module…", {}, "A Python module, such as pytest, to be run as `python -m` does"},
        [this] { openModule(); });
    add({"paste", "&Paste a snippet", "Ctrl+Shift+V", "Make a script of the Python on the clipboard"},
        [this] { openSnippet(QGuiApplication::clipboard()->text()); });
    add({"compare", "Compare &files", "Ctrl+D", "Compare tensors that were saved or printed elsewhere"}, [this] {
        if (settleEdits())
            compare({});
    });
    add({"reload", "&Reload", "F5", "Read what is open from the disk again"}, [this] {
        if (settleEdits())
            current_.reload();
    });
    menu->addSeparator();
    add({"save", "&Save script", "Ctrl+S", "Save the script"}, [this] { save(); });
    add({"saveAs", "Save script &as…", "Ctrl+Shift+S", "Save the script under another name"}, [this] {
        const Script& script = current_.script;
        const QString suggestion = script.isBuiltIn() ? QFileInfo(script.path()).fileName() : script.path();
        if (const QString path = askWhereToSave(this, "Save the script", suggestion); !path.isEmpty())
            save(path);
    });
    menu->addSeparator();
    add({"close", "&Close", "Ctrl+W", "Close what is open, and go to the built-in scenarios and recent files"},
        [this] { openAnother({}); });
    add({"quit", "&Quit", "Ctrl+Q", "Stop the runs and quit"}, [this] { close(); });
}

void MainWindow::addRunMenu() {
    QMenu* menu = menuBar()->addMenu("&Run");
    menu->addAction(
        addCommand(*this, {"run", "&Run", "Ctrl+Return; Ctrl+Enter", "Save any edits and run"}, [this] { run(); }));
    menu->addAction(
        addCommand(*this,
                   {"memcheck", "&Memcheck", "Ctrl+M",
                    "After a run, ask Valgrind where garbage flows. Its first import of torch takes over a minute"},
                   [this] { current_.memcheck(); }));
    menu->addAction(addCommand(*this, {"stop", "&Stop", "Esc", "Stop, and keep the finished runs"}, [this] {
        showsHunt_ ? huntRunner_->stop() : current_.investigator.stop();
        current_.outbox.hurry();
        current_.stepBrowser.stop();
    }));
    menu->addSeparator();
    QAction* runOnSave = menu->addAction("Run when another &editor saves");
    runOnSave->setParent(this);
    runOnSave->setObjectName("runOnSave");
    runOnSave->setCheckable(true);
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    auto* themes = new QActionGroup(this);
    const QString remembered = QSettings().value("theme", "systemTheme").toString();
    for (const auto& [theme, command] :
         {std::pair(Theme::System, UserCommand{"systemTheme", "&System theme", {}, "Use the desktop's colours"}),
          {Theme::Light, {"lightTheme", "&Light theme", {}, "Use light colours"}},
          {Theme::Dark, {"darkTheme", "&Dark theme", {}, "Use dark colours"}}}) {
        QAction* choice = addCommand(*this, command, [theme = theme, name = QString(command.name)] {
            applyTheme(theme);
            QSettings().setValue("theme", name);
        });
        choice->setCheckable(true);
        menu->addAction(themes->addAction(choice));
        if (remembered == command.name) {
            choice->setChecked(true);
            applyTheme(theme);
        }
    }
    menu->addSeparator();
    menu->addAction(results_->fillAction());
    menu->addAction(addCommand(*this, {"resetLayout", "&Reset layout", {}, "Give every panel its usual size"},
                               [this] { results_->resetLayout(); }));
}

void MainWindow::addHelpMenu() {
    menuBar()->addMenu("&Help")->addAction(
        addCommand(*this, {"keys", "&Keys", "?; F1", "List the keys"}, [this] { showShortcutSheet(*menuBar()); }));
}

void MainWindow::addRunBar() {
    QToolBar* bar = addToolBar("Run");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    action("close")->setIconText("Start page");
    action("open")->setIconText("Open…");
    action("run")->setIconText("▶ Run");
    action("stop")->setIconText("■ Stop");
    bar->addActions({action("close"), action("hunt"), action("open")});
    bar->addSeparator();
    bar->addActions({action("run"), action("stop"), action("memcheck")});
    QFont bold;
    bold.setBold(true);
    bar->widgetForAction(action("run"))->setFont(bold);
    bar->addSeparator();
    bar->addWidget(options_);
    bar->addSeparator();
    action("saveCase")->setIconText("Save case…");
    action("export")->setIconText("Export…");
    bar->addActions({action("saveCase"), action("export")});
}

} // namespace sleuth
