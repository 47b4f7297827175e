#include "ui/lessons/sitting.h"

#include "core/analysis/verdict.h"
#include "core/lessons/trial.h"
#include "ui/state/inquiry.h"
#include "ui/support/plain_text.h"

namespace sleuth {

Sitting::Sitting(Lesson lesson, Inquiry& inquiry)
    : lesson_(std::move(lesson)), workbook_(lesson_), inquiry_(inquiry),
      exercise_(SourceFile::read(fromUtf8(lesson_.exercise.native())).text) {
    connect(&inquiry, &Inquiry::changed, this, &Sitting::follow);
    // The inquiry lacks the right answer, and would call a silenced fault cured.
    inquiry.setTracesEdits(false);
}

Sitting::~Sitting() {
    inquiry_.setTracesEdits(true);
}

std::optional<Grade> Sitting::grade() const {
    return busy() || !inquiry_.textIsAsRun() ? std::nullopt : grade_;
}

bool Sitting::busy() const {
    return inquiry_.investigator.running() || (found_ && !grade_);
}

bool Sitting::edited() const {
    return inquiry_.script.text() != exercise_;
}

void Sitting::predict(std::size_t choice) {
    record([&] { workbook_.predict(choice); });
    emit changed();
}

void Sitting::follow() {
    if (const CasePtr found = inquiry_.concluded(); found != found_) {
        found_ = found;
        grade_.reset();
        grading_.cancel();
        if (found)
            startGrading();
        if (found && found->complete && lesson_.needsMemcheck && !found->memcheck && inquiry_.canMemcheck())
            inquiry_.memcheck();
        else if (found && found->verdict != Verdict::Inconclusive)
            emit ran();
    }
    emit changed();
}

void Sitting::startGrading() {
    const std::string& python = found_->environment.python;
    grading_.start(
        [this, lesson = lesson_, found = found_, python,
         known = python == answerPython_ ? answer_ : nullptr](const std::stop_token& stop) -> LatestJob::Delivery {
            const RunPtr answer = known ? known : Examiner(python, stop).rightAnswer(lesson);
            return [this, answer, python, given = sleuth::grade(lesson, *found, *answer)] {
                answer_ = answer;
                answerPython_ = python;
                take(given);
            };
        },
        [this](const QString& why) {
            take({Grade::Kind::Unjudged, asSentence(why.toStdString())});
        });
}

void Sitting::take(Grade given) {
    grade_ = std::move(given);
    if (grade_->kind == Grade::Kind::Solved) {
        record([this] { workbook_.markSolved(); });
        emit solved();
    }
    emit changed();
}

void Sitting::record(const std::function<void()>& change) {
    try {
        change();
        savingProblem_.clear();
    } catch (const std::runtime_error& failure) {
        savingProblem_ = "Your progress was not saved: " + fromUtf8(failure.what());
    }
}

} // namespace sleuth
