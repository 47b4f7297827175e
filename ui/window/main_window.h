#pragma once

#include "ui/state/inquiry.h"

#include <QMainWindow>

class QStackedWidget;

namespace sleuth {

class ResultsPage;
class RunOptions;
class StartPage;

/// Wires the pages and the commands to the inquiry.
class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    /// Shows the request's scenario, and never runs it. Without one, or if it cannot be read, shows the start page.
    void open(const Request& request);
    /// Saves the edits first. Does nothing on the start page.
    void run();

    /// Nothing is running, and nothing is still being drawn.
    [[nodiscard]] bool idle() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void openAnother(const QString& pathOrName);
    void openSnippet(const QString& snippet);
    /// These two are false if the user cancels, or saving fails.
    [[nodiscard]] bool settleEdits();
    bool save(const QString& target = {});
    void showState();

    // In menus.cpp.
    void addFileMenu();
    void addRunMenu();
    void addViewMenu();
    void addHelpMenu();
    void addRunBar();
    [[nodiscard]] QAction* action(const char* name) const;

    Inquiry inquiry_;
    RunOptions* options_;
    ResultsPage* results_;
    StartPage* start_ = nullptr;
    QStackedWidget* pages_;
};

} // namespace sleuth
