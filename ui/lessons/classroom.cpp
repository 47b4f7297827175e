#include "ui/lessons/classroom.h"

#include "core/base/output_file.h"
#include "core/lessons/handout.h"
#include "ui/lessons/lesson_attempt.h"
#include "ui/lessons/lesson_pane.h"
#include "ui/state/current_case.h"
#include "ui/support/command.h"
#include "ui/support/dialogs.h"
#include "ui/support/entry_list.h"
#include "ui/support/icons.h"
#include "ui/support/plain_text.h"
#include "ui/support/text_scale.h"

#include <QDockWidget>
#include <QEvent>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>
#include <QTabWidget>

namespace sleuth {
namespace {

constexpr int paneWidth = 400;
constexpr double largestPaneShare = 0.31;
constexpr int messageMilliseconds = 8000;

QString scriptOf(const Lesson& lesson) {
    return fromUtf8(Workbook(lesson).script().native());
}

/// Brings up each tab that the widget lies in.
void raiseTabsOf(QWidget* widget) {
    for (QWidget* outer = widget; outer; outer = outer->parentWidget())
        if (auto* tabs = qobject_cast<QTabWidget*>(outer))
            for (int tab = 0; tab < tabs->count(); ++tab)
                if (tabs->widget(tab)->isAncestorOf(widget))
                    tabs->setCurrentIndex(tab);
}

} // namespace

Classroom::Classroom(QMainWindow& window, CurrentCase& current, std::function<std::string()> python)
    : window_(window), current_(current), python_(std::move(python)), menu_(new QMenu("&Lessons", &window)),
      choices_(menu_->addMenu("&Take a lesson")), list_(new EntryList("lessons")), dock_(new QDockWidget(&window)) {
    dock_->setObjectName("lessonDock");
    dock_->setFeatures(QDockWidget::NoDockWidgetFeatures);
    auto* noTitle = new QWidget;
    (new QHBoxLayout(noTitle))->setContentsMargins({});
    dock_->setTitleBarWidget(noTitle);
    dock_->toggleViewAction()->setVisible(false);
    window.addDockWidget(Qt::LeftDockWidgetArea, dock_);
    list_->viewport()->setCursor(Qt::PointingHandCursor);
    choices_->setIcon(icon("school"));
    window.installEventFilter(this);
    addCommands();
    listLessons();
    sitDown(nullptr);

    // Queued, because opening a lesson refills the list that is handling the click.
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(list_, signal, this, [this](const QListWidgetItem* item) {
            if (const QString folder = item->data(Qt::UserRole).toString(); !folder.isEmpty())
                QMetaObject::invokeMethod(
                    this, [this, folder] { tryToOpen(folder); }, Qt::QueuedConnection);
        });
    connect(menu_, &QMenu::aboutToShow, this, &Classroom::listLessons);
    // Opening a script ends with the first of these; the second comes while it is half done, and after Save as.
    connect(&current.selection, &Selection::changed, this, &Classroom::followScript);
    connect(&current, &CurrentCase::changed, this, &Classroom::followScript, Qt::QueuedConnection);
}

Classroom::~Classroom() {
    // It refers to the current case, which the window ends before its other children.
    delete dock_;
}

QWidget* Classroom::list() const {
    return list_;
}

const Lesson& Classroom::lesson() const {
    return pane_->attempt().lesson();
}

Request Classroom::adapt(Request request) const {
    return pane_ ? requestFor(lesson(), std::move(request)) : request;
}

void Classroom::addCommands() {
    const auto add = [&](const UserCommand& command, std::function<void()> perform) {
        QAction* action = addCommand(window_, command, std::move(perform));
        menu_->addAction(action);
        return action;
    };
    add({"openLesson", "&Open a lesson's folder…", {}, "Take a lesson that you or your teacher wrote", "folder_open"},
        [this] {
            if (const QString folder = QFileDialog::getExistingDirectory(&window_, "Open a lesson"); !folder.isEmpty())
                tryToOpen(folder);
        });
    menu_->addSeparator();
    commands_ = {
        add({"startOver", "&Start over", {}, "Bring back this lesson's script as it was", "replay"},
            [this] { startOver(); }),
        add({"handout", "Save as a &handout…", {}, "Run the exercise, and write the lesson as an HTML page", "print"},
            [this] { saveHandout(false); }),
        add({"handoutWithAnswers", "Save with &answers…", {}, "The handout, with the hint and a solution"},
            [this] { saveHandout(true); })};
}

void Classroom::listLessons() {
    course_ = findLessons();
    list_->clear();
    choices_->clear();
    for (const Lesson& each : course_.lessons) {
        const Workbook workbook(each);
        const QString folder = fromUtf8(each.folder.native());
        const QString state = workbook.state().empty() ? "" : " · " + fromUtf8(workbook.state());
        const QIcon mark =
            workbook.solved() ? icon("check_circle", QPalette::Link) : icon("school", QPalette::PlaceholderText);
        list_->addEntry(captionOf(each), fromUtf8(each.title) + state, mark)->setData(Qt::UserRole, folder);
        connect(
            choices_->addAction(mark, plainMenuText(captionOf(each) + state)), &QAction::triggered, this,
            [this, folder] { tryToOpen(folder); }, Qt::QueuedConnection);
    }
    for (const std::string& problem : course_.problems)
        list_->addEntry("⚠ A lesson cannot be read", fromUtf8(problem));
}

void Classroom::open(const std::string& wanted) {
    Lesson found = findLesson(wanted);
    Workbook(found).begin();
    const QString script = scriptOf(found);
    wanted_ = std::move(found);
    // It may be the open one, as its author has just rewritten it.
    scriptPath_.clear();
    emit scriptWanted(script);
}

void Classroom::tryToOpen(const QString& wanted) {
    try {
        open(wanted.toStdString());
    } catch (const std::runtime_error& failure) {
        showProblem(&window_, fromUtf8(asSentence(failure.what())));
    }
}

void Classroom::followScript() {
    const QString path = current_.script.hasFile() ? current_.script.path() : QString();
    if (std::exchange(scriptPath_, path) == path)
        return;
    listLessons();
    const auto listed = std::ranges::find(course_.lessons, path, scriptOf);
    sitDown(wanted_ && scriptOf(*wanted_) == path ? &*wanted_ : listed != course_.lessons.end() ? &*listed : nullptr);
}

void Classroom::sitDown(const Lesson* lesson) {
    const bool wasShown = pane_ != nullptr;
    delete std::exchange(pane_, nullptr);
    if (lesson) {
        pane_ = new LessonPane(new LessonAttempt(*lesson, current_));
        dock_->setWidget(pane_);
        connect(pane_, &LessonPane::runWanted, this, &Classroom::runWanted);
        connect(pane_, &LessonPane::viewWanted, this, &Classroom::viewWanted);
        connect(pane_, &LessonPane::sourceWanted, this, &Classroom::sourceWanted);
        connect(pane_, &LessonPane::originWanted, this, [this] {
            emit sourceWanted();
            raiseTabsOf(window_.findChild<QWidget*>("origin"));
        });
        connect(pane_, &LessonPane::playWanted, this, [this] {
            if (!current_.stepBrowser.isPlaying())
                window_.findChild<QAction*>("playTimeline")->trigger();
        });
        // Queued, because the pane that asks is replaced.
        connect(pane_, &LessonPane::nextLessonWanted, this, &Classroom::openNext, Qt::QueuedConnection);
    }
    emit paneShown(pane_ != nullptr);
    dock_->setVisible(pane_ != nullptr);
    if (pane_ && !wasShown)
        fitPane();
    for (QAction* command : commands_)
        command->setEnabled(pane_ != nullptr);
}

void Classroom::fitPane() {
    const int width = std::min(scaled(paneWidth), qRound(window_.width() * largestPaneShare));
    window_.resizeDocks({dock_}, {width}, Qt::Horizontal);
}

bool Classroom::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (pane_ && (event->type() == QEvent::Resize || event->type() == QEvent::FontChange))
        fitPane();
    return false;
}

void Classroom::openNext() {
    if (!pane_)
        return;
    const auto current = std::ranges::find(course_.lessons, lesson().name, &Lesson::name);
    if (course_.lessons.end() - current > 1)
        tryToOpen(fromUtf8(std::next(current)->folder.native()));
    else
        emit scriptWanted({});
}

void Classroom::startOver() {
    if (ask(&window_, "Your edits to this lesson's script, and your prediction, will be lost.", {"Start over"}) != 0)
        return;
    try {
        Workbook workbook(lesson());
        workbook.startOver();
        scriptPath_.clear();
        current_.open(workbook.script());
    } catch (const std::runtime_error& failure) {
        showProblem(&window_, fromUtf8(asSentence(failure.what())));
    }
}

void Classroom::saveHandout(bool withAnswers) {
    const QString suggestion = fromUtf8(lesson().name) + (withAnswers ? "-answers.html" : ".html");
    const QString path = askWhereToSave(&window_, "Save the handout", suggestion);
    if (path.isEmpty())
        return;
    window_.statusBar()->showMessage("Running the exercise for the handout…");
    writing_.start(
        [this, lesson = lesson(), python = python_(), path,
         withAnswers](const std::stop_token& stop) -> LatestJob::Delivery {
            Examiner examiner(python, stop);
            replaceFile(path.toStdString(), makeHandout(lesson, examiner, withAnswers));
            return [this, path] { window_.statusBar()->showMessage("Saved " + path, messageMilliseconds); };
        },
        [this](const QString& why) {
            window_.statusBar()->clearMessage();
            showProblem(&window_, fromUtf8(asSentence(why.toStdString())));
        });
}

} // namespace sleuth
