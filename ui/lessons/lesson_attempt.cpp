#include "ui/lessons/lesson_attempt.h"

#include "core/lessons/trial.h"
#include "ui/state/current_case.h"
#include "ui/support/plain_text.h"

namespace sleuth {

LessonAttempt::LessonAttempt(Lesson lesson, CurrentCase& current)
    : lesson_(std::move(lesson)), workbook_(lesson_), current_(current),
      exercise_(SourceFile::read(fromUtf8(lesson_.exercise.native())).text) {
    connect(&current, &CurrentCase::changed, this, &LessonAttempt::follow);
    // The current case lacks the right answer, and would call a silenced fault cured.
    current.setTracesEdits(false);
    current.setHidesAnswers(true);
}

LessonAttempt::~LessonAttempt() {
    current_.setTracesEdits(true);
    disconnect(&current_, nullptr, this, nullptr);
    current_.setHidesAnswers(false);
}

std::optional<Grade> LessonAttempt::grade() const {
    return busy() || !current_.textIsAsRun() ? std::nullopt : grade_;
}

bool LessonAttempt::busy() const {
    return current_.investigator.running() || (found_ && !grade_);
}

bool LessonAttempt::edited() const {
    return current_.script.text() != exercise_;
}

void LessonAttempt::predict(std::size_t choice) {
    record([&] { workbook_.predict(choice); });
    emit changed();
}

void LessonAttempt::follow() {
    if (const CasePtr found = current_.concluded(); found != found_) {
        found_ = found;
        grade_.reset();
        grading_.cancel();
        if (found)
            startGrading();
        if (found && found->complete && lesson_.needsMemcheck && !found->memcheck && current_.canMemcheck())
            current_.memcheck();
        else if (found && found->verdict != Verdict::Inconclusive)
            emit ran();
    }
    emit changed();
}

void LessonAttempt::startGrading() {
    const std::string& python = found_->environment.python;
    grading_.start(
        [this, lesson = lesson_, found = found_, python,
         known = python == answerPython_ ? answer_ : nullptr](const std::stop_token& stop) -> LatestJob::Delivery {
            const RunPtr answer = known ? known : Examiner(python, stop).rightAnswer(lesson);
            return [this, answer, python, given = sleuth::grade(lesson, *found, *answer, Audience::Window)] {
                answer_ = answer;
                answerPython_ = python;
                take(given);
            };
        },
        [this](const QString& why) {
            take({Grade::Kind::Unjudged, asSentence(why.toStdString())});
        });
}

void LessonAttempt::take(Grade given) {
    grade_ = std::move(given);
    if (grade_->kind == Grade::Kind::Solved) {
        record([this] { workbook_.markSolved(); });
        emit solved();
    }
    emit changed();
}

void LessonAttempt::record(const std::function<void()>& change) {
    try {
        change();
        savingProblem_.clear();
    } catch (const std::runtime_error& failure) {
        savingProblem_ = "Your progress was not saved: " + fromUtf8(failure.what());
    }
}

} // namespace sleuth
