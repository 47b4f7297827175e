#pragma once

#include "ui/state/current_case.h"
#include "ui/window/kept_results.h"

#include <QMainWindow>

namespace sleuth {

class CaseCommands;
class Classroom;
struct Hit;
class HuntPage;
class HuntRunner;
class PageStack;
class ResultsPage;
class RunOptions;
class StartPage;

/// Wires the pages and the commands to the current case.
class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    /// Shows the request's scenario, which may also be a saved case, a hunt or a tensor file, and never runs it.
    /// Without one, or if it cannot be read, shows the start page.
    void open(const Request& request);
    /// By name, number or folder. Runs nothing. Throws std::runtime_error.
    void openLesson(const std::string& wanted);
    /// Adds to the files that are being compared, if any are.
    void compare(const QStringList& paths);
    /// Saves the edits first. Runs a saved case again, or starts a hunt on its page. Does nothing on the start page.
    void run();

    /// As far as the screen allows.
    void resizeWithinScreen(QSize size);

    [[nodiscard]] const CurrentCase& current() const { return current_; }
    /// Nothing is running, and nothing is still being read, written or drawn.
    [[nodiscard]] bool idle() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// These two are false if the user cancels, or saving fails.
    [[nodiscard]] bool settleEdits();
    bool save(const QString& target = {});
    /// A blank script is not worth a run.
    [[nodiscard]] bool canRun() const;
    void showState();

    // In opening.cpp.
    /// Settles the edits, and keeps the results or asks whether they may go. False if the user would rather stay.
    [[nodiscard]] bool leave();
    void listKeptResults();
    void goBackTo(const KeptResults::Entry& entry);
    /// False if the user would rather stay.
    bool openAnother(const QString& pathOrName);
    void openFiles(const QStringList& paths);
    void openModule();
    void openSnippet(const QString& snippet);
    void showRefusal(const Message& why);

    // In hunting.cpp.
    void addHuntMenu();
    /// These two require that nothing else is open.
    void showHunt();
    void openHunt(const QString& path);
    void showHuntState();
    void resumeHunt();
    void openHit(const Hit& hit);
    [[nodiscard]] std::string pythonForHunt() const;
    /// Empty if the user need not be asked.
    [[nodiscard]] QString warningBeforeRunning(const QString& what) const;

    // In menus.cpp.
    void addFileMenu();
    void addRunMenu();
    void addViewMenu();
    void addScaleCommands(QMenu& menu);
    void addHelpMenu();
    [[nodiscard]] QAction* action(const char* name) const;

    CurrentCase current_;
    RunOptions* options_;
    CaseCommands* caseCommands_;
    ResultsPage* results_;
    Classroom* classroom_ = nullptr;
    StartPage* start_ = nullptr;
    HuntRunner* huntRunner_;
    HuntPage* hunt_ = nullptr;
    /// In the start page's place.
    bool showsHunt_ = false;
    PageStack* pages_;
    KeptResults kept_;
};

} // namespace sleuth
