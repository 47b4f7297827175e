#pragma once

#include "ui/lessons/step_page.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTabBar;
class QTextBrowser;

namespace sleuth {

struct PageLink;

/// A lesson's page, one step at a time, with the grade and the button that leads on.
class LessonPane : public QWidget {
    Q_OBJECT
public:
    /// Takes the attempt as its child.
    explicit LessonPane(LessonAttempt* attempt);

    [[nodiscard]] const LessonAttempt& attempt() const { return attempt_; }

Q_SIGNALS:
    void runWanted();
    void nextLessonWanted();
    void sourceWanted();
    void originWanted();
    void playWanted();
    /// The selected capture's prints, or else its heatmap.
    void viewWanted(bool prints);

protected:
    void changeEvent(QEvent* event) override;

private:
    [[nodiscard]] LessonStep step() const;
    void goTo(LessonStep step);
    void goOn();
    void refresh();
    void showFirstPicture();
    void showTarget(const PageLink& link);
    void follow(const QString& address);
    /// False if the run has none of that name.
    bool showCapture(const std::string& name);

    LessonAttempt& attempt_;
    QTabBar* steps_;
    QTextBrowser* page_;
    QLabel* results_;
    QLabel* grade_;
    QPushButton* onward_;
    Help help_ = Help::None;
    bool hasRun_ = false;
    /// What the page holds, so that it is not laid out again, and scrolled, at every key.
    QString shown_;
};

} // namespace sleuth
