#pragma once

#include "core/lessons/grade.h"
#include "core/lessons/workbook.h"
#include "core/present/heatmap/heatmap.h"
#include "ui/support/latest_job.h"

#include <QObject>

namespace sleuth {

class CurrentCase;

/// One lesson being taken. It follows the current case, and grades each verdict on the student's script.
class LessonAttempt : public QObject {
    Q_OBJECT
public:
    LessonAttempt(Lesson lesson, CurrentCase& current);
    ~LessonAttempt() override;

    [[nodiscard]] const Lesson& lesson() const { return lesson_; }
    [[nodiscard]] const Workbook& workbook() const { return workbook_; }
    [[nodiscard]] CurrentCase& current() const { return current_; }
    /// The last final verdict, or null.
    [[nodiscard]] const CasePtr& found() const { return found_; }
    /// Nothing while work goes on, and once the script has been edited again.
    [[nodiscard]] std::optional<Grade> grade() const;
    [[nodiscard]] bool busy() const;
    /// The script is no longer the exercise.
    [[nodiscard]] bool edited() const;
    /// Why the progress could not be saved; or nothing.
    [[nodiscard]] const QString& savingProblem() const { return savingProblem_; }

    void predict(std::size_t choice);

Q_SIGNALS:
    void changed();
    /// The script ran, and has a verdict.
    void ran();
    void solved();

private:
    void follow();
    void startGrading();
    void take(Grade given);
    void record(const std::function<void()>& change);

    Lesson lesson_;
    Workbook workbook_;
    CurrentCase& current_;
    QString exercise_;
    CasePtr found_;
    std::optional<Grade> grade_;
    /// The solution's run, and the interpreter that made it.
    RunPtr answer_;
    std::string answerPython_;
    QString savingProblem_;
    LatestJob grading_;
};

} // namespace sleuth
