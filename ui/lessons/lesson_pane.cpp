#include "ui/lessons/lesson_pane.h"

#include "core/lessons/heap_story.h"
#include "core/lessons/page.h"
#include "ui/lessons/lesson_attempt.h"
#include "ui/state/current_case.h"
#include "ui/support/icons.h"
#include "ui/support/plain_text.h"

#include <QDesktopServices>
#include <QEvent>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QTabBar>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace sleuth {
namespace {

constexpr int leastWidth = 240;

QLabel* richLabel(const QString& name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::RichText);
    label->setTextInteractionFlags(Qt::TextBrowserInteraction);
    label->setWordWrap(true);
    return label;
}

void fill(QLabel& label, const QString& html) {
    label.setText(html);
    label.setVisible(!html.isEmpty());
}

} // namespace

LessonPane::LessonPane(LessonAttempt* attempt)
    : attempt_(*attempt), steps_(new QTabBar), page_(new QTextBrowser), results_(richLabel("lessonResults")),
      grade_(richLabel("lessonGrade")), onward_(new QPushButton) {
    attempt->setParent(this);
    QLabel* name = plainLabel("lessonName");
    name->setText(captionOf(attempt->lesson()));
    QLabel* title = plainLabel("lessonTitle");
    title->setText(fromUtf8(attempt->lesson().title));
    QFont large;
    large.setPointSizeF(large.pointSizeF() * 1.3);
    large.setBold(true);
    title->setFont(large);
    steps_->setObjectName("lessonSteps");
    steps_->setDrawBase(false);
    for (const char* each : {"1 Predict", "2 See", "3 Fix", "4 Remember"})
        steps_->addTab(each);
    page_->setObjectName("lessonPage");
    page_->setOpenLinks(false);
    page_->document()->setDocumentMargin(9);
    page_->document()->setIndentWidth(22);
    QFont reading;
    reading.setPointSizeF(reading.pointSizeF() * 1.12);
    page_->setFont(reading);
    onward_->setObjectName("lessonOnward");
    onward_->setMinimumHeight(34);
    setMinimumWidth(leastWidth);

    auto* sheet = new QVBoxLayout;
    sheet->setSpacing(0);
    sheet->addWidget(steps_);
    sheet->addWidget(page_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 0, 0);
    layout->setSpacing(5);
    layout->addWidget(name);
    layout->addWidget(title);
    layout->addLayout(sheet, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{results_, grade_, onward_})
        layout->addWidget(widget);

    connect(steps_, &QTabBar::currentChanged, this, [this] {
        refresh();
        page_->verticalScrollBar()->setValue(0);
        if (step() == LessonStep::Fix)
            emit sourceWanted();
    });
    // Queued, because following a link rewrites the text that is handling the click.
    connect(
        page_, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) { follow(url.toEncoded()); },
        Qt::QueuedConnection);
    for (const QLabel* label : {results_, grade_})
        connect(label, &QLabel::linkActivated, this, &LessonPane::follow, Qt::QueuedConnection);
    connect(onward_, &QPushButton::clicked, this, &LessonPane::goOn);
    connect(attempt, &LessonAttempt::changed, this, &LessonPane::refresh);
    connect(attempt, &LessonAttempt::solved, this, [this] { goTo(LessonStep::Remember); });
    connect(attempt, &LessonAttempt::ran, this, [this] {
        hasRun_ = true;
        if (step() == LessonStep::Predict)
            goTo(attempt_.edited() ? LessonStep::Fix : LessonStep::See);
        if (!attempt_.edited())
            showFirstPicture();
    });
    goTo(attempt->workbook().solved() ? LessonStep::Remember
         : attempt->edited()          ? LessonStep::Fix
                                      : LessonStep::Predict);
}

void LessonPane::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        shown_.clear();
        refresh();
    }
}

LessonStep LessonPane::step() const {
    return static_cast<LessonStep>(steps_->currentIndex());
}

void LessonPane::goTo(LessonStep step) {
    refresh();
    steps_->setCurrentIndex(static_cast<int>(step));
}

void LessonPane::goOn() {
    if (step() == LessonStep::See)
        goTo(LessonStep::Fix);
    else if (step() == LessonStep::Remember)
        emit nextLessonWanted();
    else
        emit runWanted();
}

void LessonPane::refresh() {
    const bool solved = attempt_.workbook().solved();
    hasRun_ |= solved || attempt_.edited();
    for (const LessonStep each : {LessonStep::See, LessonStep::Fix, LessonStep::Remember}) {
        const bool last = each == LessonStep::Remember;
        const bool open = last ? solved : hasRun_;
        steps_->setTabEnabled(static_cast<int>(each), open);
        steps_->setTabToolTip(static_cast<int>(each), open   ? ""
                                                      : last ? "Fix the script first"
                                                             : "Run the script first");
    }

    if (const QString html = stepHtml(attempt_, step(), help_, palette()); html != shown_) {
        const int position = page_->verticalScrollBar()->value();
        page_->document()->setDefaultStyleSheet(stepStyleSheet(palette()));
        page_->setHtml(shown_ = html);
        page_->verticalScrollBar()->setValue(position);
    }
    // Before there is anything to fix, only a run that went wrong is worth a word.
    const std::optional<Grade> given = attempt_.grade();
    const bool graded = step() >= LessonStep::Fix || !given || given->kind == Grade::Kind::Unjudged;
    fill(*grade_, graded ? gradeHtml(attempt_, palette()) : QString());
    fill(*results_, resultsHtml(attempt_));

    const bool mustPredict = step() == LessonStep::Predict && !attempt_.workbook().prediction();
    const bool runs = step() == LessonStep::Predict || step() == LessonStep::Fix;
    constexpr std::array labels{"Run and see", "Next: fix it", "Run and check", "Next lesson"};
    onward_->setText(mustPredict ? "Choose an answer above" : labels.at(static_cast<std::size_t>(step())));
    onward_->setIcon(mustPredict ? QIcon() : icon(runs ? "play_arrow" : "arrow_forward"));
    onward_->setEnabled(!mustPredict && !(runs && attempt_.busy()));
}

void LessonPane::showFirstPicture() {
    for (const PageLink& link : linksIn(attempt_.lesson()))
        if (link.kind == PageLink::Kind::Show || link.kind == PageLink::Kind::Reuse)
            return showTarget(link);
}

void LessonPane::showTarget(const PageLink& link) {
    if (link.kind == PageLink::Kind::Timeline) {
        emit viewWanted(false);
        emit playWanted();
        return;
    }
    if (!showCapture(link.capture))
        return;
    if (const RunPtr reuse = reuseRunOf(*attempt_.found()); reuse && link.kind == PageLink::Kind::Reuse)
        attempt_.current().selection.showRuns(reuse, attempt_.found()->runs.front());
    emit viewWanted(link.kind == PageLink::Kind::Prints);
    if (link.kind == PageLink::Kind::Origin)
        emit originWanted();
}

void LessonPane::follow(const QString& address) {
    if (address.startsWith("choice:")) {
        attempt_.predict(address.section(':', 1).toULong());
    } else if (address == "help:") {
        help_ = help_ == Help::None ? Help::Hint : Help::Solution;
        refresh();
    } else if (const auto given = attempt_.grade(); address == "grade:") {
        if (given && showCapture(given->capture) && given->element)
            attempt_.current().selection.pick(*given->element);
    } else if (const auto link = PageLink::parse(address.toStdString())) {
        if (attempt_.found())
            showTarget(*link);
        else if (!attempt_.busy())
            emit runWanted();
    } else {
        QDesktopServices::openUrl(QUrl::fromEncoded(address.toUtf8()));
    }
}

bool LessonPane::showCapture(const std::string& name) {
    if (!attempt_.found())
        return false;
    for (const CaptureReport& report : attempt_.found()->captures) {
        if (report.capture.name == name) {
            attempt_.current().selection.showCapture(report);
            return true;
        }
    }
    return false;
}

} // namespace sleuth
