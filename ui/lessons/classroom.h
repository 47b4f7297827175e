#pragma once

#include "core/engine/investigate.h"
#include "core/lessons/course.h"
#include "ui/support/latest_job.h"

#include <QObject>

class QAction;
class QDockWidget;
class QMainWindow;
class QMenu;

namespace sleuth {

class EntryList;
class CurrentCase;
class LessonPane;

/// The lessons in a window: their menu, their list, and the pane that stands beside a lesson's script.
/// A lesson is being taken for as long as the student's copy of its exercise is the open script.
class Classroom : public QObject {
    Q_OBJECT
public:
    /// `python` tells which interpreter the user has chosen.
    Classroom(QMainWindow& window, CurrentCase& current, std::function<std::string()> python);
    ~Classroom() override;

    [[nodiscard]] QMenu* menu() const { return menu_; }
    /// For the start page, which takes it over.
    [[nodiscard]] QWidget* list() const;

    /// By name, number or folder. Runs nothing. Throws std::runtime_error.
    void open(const std::string& wanted);
    /// With what the open lesson needs from the runs.
    [[nodiscard]] Request adapt(Request request) const;

Q_SIGNALS:
    /// An empty path asks for the start page.
    void scriptWanted(const QString& path);
    void runWanted();
    void viewWanted(bool prints);
    void sourceWanted();
    void paneShown(bool shown);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addCommands();
    void listLessons();
    void followScript();
    void sitDown(const Lesson* lesson);
    void fitPane();
    void tryToOpen(const QString& wanted);
    void openNext();
    void startOver();
    void saveHandout(bool withAnswers);
    [[nodiscard]] const Lesson& lesson() const;

    QMainWindow& window_;
    CurrentCase& current_;
    std::function<std::string()> python_;
    QMenu* menu_;
    QMenu* choices_;
    EntryList* list_;
    QDockWidget* dock_;
    LessonPane* pane_ = nullptr;
    /// Those that need an open lesson.
    std::vector<QAction*> commands_;
    Course course_;
    /// The last one asked for, which may lie in any folder.
    std::optional<Lesson> wanted_;
    QString scriptPath_;
    LatestJob writing_;
};

} // namespace sleuth
