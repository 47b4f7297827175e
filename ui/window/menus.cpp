#include "core/launch/scenario_cards.h"
#include "ui/help/manual.h"
#include "ui/help/shortcut_sheet.h"
#include "ui/hunt/hunt_runner.h"
#include "ui/support/command.h"
#include "ui/support/dialogs.h"
#include "ui/support/plain_text.h"
#include "ui/support/text_scale.h"
#include "ui/support/theme.h"
#include "ui/window/main_window.h"
#include "ui/window/results_page.h"
#include "ui/window/run_options.h"

#include <QActionGroup>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenuBar>
#include <QSettings>

namespace sleuth {

QAction* MainWindow::action(const char* name) const {
    return findChild<QAction*>(name, Qt::FindDirectChildrenOnly);
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    const auto add = [&](const UserCommand& command, std::function<void()> perform) {
        menu->addAction(addCommand(*this, command, std::move(perform)));
    };
    add({"open", "&Open…", "Ctrl+O", "Open a script, a program, a saved case or a hunt, without running it",
         "folder_open"},
        [this] {
            const Script& script = current_.script;
            const QString near = script.hasFile() && !script.isBuiltIn() ? script.path() : current_.casePath();
            openFiles(
                askForFiles(this, "Open a script, a program, a case, a hunt, or tensor files", QFileInfo(near).path()));
        });
    add({"openModule",
         "Open a &module…",
         {},
         "A Python module, such as pytest, to be run as python -m does",
         "widgets"},
        [this] { openModule(); });
    add({"paste", "&Paste a snippet", "Ctrl+Shift+V",
         "Make a script of the Python on the clipboard, or an empty one to type in", "content_paste"},
        [this] { openSnippet(QGuiApplication::clipboard()->text()); });
    add({"compare", "Compare &files", "Ctrl+D", "Compare tensors that were saved or printed elsewhere", "compare"},
        [this] {
            if (current_.subject() == CurrentCase::Subject::Files || leave())
                compare({});
        });
    add({"reload", "&Reload", "F5", "Read what is open from the disk again", "refresh"}, [this] {
        if (current_.subject() == CurrentCase::Subject::SavedCase ? leave() : settleEdits())
            current_.reload();
    });
    menu->addSeparator();
    add({"save", "&Save script", "Ctrl+S", "Save the script", "save"}, [this] { save(); });
    add({"saveAs", "Save script &as…", "Ctrl+Shift+S", "Save the script under another name"}, [this] {
        const Script& script = current_.script;
        const QString suggestion = script.isBuiltIn() ? QFileInfo(script.path()).fileName() : script.path();
        if (const QString path = askWhereToSave(this, "Save the script", suggestion); !path.isEmpty())
            save(path);
    });
    menu->addSeparator();
    add({"close", "S&tart page", "Ctrl+W", "Go to the start page. The results stay, under Recent", "home"},
        [this] { openAnother({}); });
    add({"quit", "&Quit", "Ctrl+Q", "Stop the runs and quit", "exit_to_app"}, [this] { close(); });
}

void MainWindow::addRunMenu() {
    QMenu* menu = menuBar()->addMenu("&Run");
    menu->addAction(
        addCommand(*this,
                   {"run", "&Run", "Ctrl+Return; Ctrl+Enter",
                    "Save any edits, then run the script several times and compare the results", "play_arrow"},
                   [this] { run(); }));
    menu->addAction(addCommand(
        *this,
        {"memcheck", "&Memcheck", "Ctrl+M",
         "After a run, ask Valgrind which bits of the results were never written. With torch, it takes over a minute",
         "memory"},
        [this] { current_.memcheck(); }));
    menu->addAction(addCommand(*this, {"stop", "&Stop", "Esc", "Stop, and keep the finished runs", "stop"}, [this] {
        showsHunt_ ? huntRunner_->stop() : current_.investigator.stop();
        current_.outbox.hurry();
        current_.stepBrowser.stop();
    }));
    menu->addSeparator();
    const auto counterpart = [this, cards = scenarioCards()] {
        return fromUtf8(current_.script.hasFile() ? counterpartOf(cards, current_.script.scenario().name) : "");
    };
    QAction* twin = addCommand(*this,
                               {"switchTwin", "Switch to its &twin", "Ctrl+Shift+T",
                                "Go from a built-in scenario to the same code without the bug, or back", "swap_horiz"},
                               [this, counterpart] { openAnother(counterpart()); });
    twin->setEnabled(false);
    connect(&current_, &CurrentCase::changed, twin,
            [twin, counterpart] { twin->setEnabled(!counterpart().isEmpty()); });
    menu->addAction(twin);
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
    addScaleCommands(*menu);
    menu->addSeparator();
    menu->addAction(results_->fillAction());
    menu->addAction(addCommand(*this,
                               {"resetLayout", "&Reset layout", {}, "Give every panel its usual size", "dashboard"},
                               [this] { results_->resetLayout(); }));
}

void MainWindow::addScaleCommands(QMenu& menu) {
    const auto add = [&](const UserCommand& command, std::function<void()> perform) {
        QAction* added = addCommand(*this, command, std::move(perform));
        added->setShortcutContext(Qt::ApplicationShortcut); // They serve the manual too.
        menu.addAction(added);
    };
    const auto scaleBy = [](double step) { setTextScale(std::clamp(textScale() + step, 0.75, 3.0)); };
    add({"larger", "L&arger", "Ctrl++; Ctrl+=", "Make everything larger, as for a projector", "zoom_in"},
        [scaleBy] { scaleBy(0.25); });
    add({"smaller", "S&maller", "Ctrl+-", "Make everything smaller", "zoom_out"}, [scaleBy] { scaleBy(-0.25); });
    add({"usualSize", "&Usual size", "Ctrl+0", "Give everything its usual size"}, [] { setTextScale(1); });
    add({"fullScreen", "&Full screen", "F11", "Fill the screen, or go back to a window", "fullscreen"},
        [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction(addCommand(*this,
                               {"showManual", "&Manual", "Shift+F1", "Read or search the manual", "help_outline"},
                               [this] { showManual(*this, "README.md"); }));
    menu->addAction(
        addCommand(*this, {"showGlossary", "&Glossary", {}, "Look up a word that the window uses", "sort_by_alpha"},
                   [this] { showManual(*this, "guide/glossary.md"); }));
    menu->addAction(addCommand(*this, {"keys", "&Keys", "?; F1", "List the keys", "keyboard"},
                               [this] { showShortcutSheet(*menuBar()); }));
}

} // namespace sleuth
