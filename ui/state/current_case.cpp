#include "ui/state/current_case.h"

#include "core/casefile/case_file.h"
#include "core/compare/compare_files.h"
#include "core/engine/judge/judge.h"
#include "core/launch/find_scenario.h"
#include "core/model/kept_files.h"
#include "core/present/words/edit_effect.h"
#include "ui/support/plain_text.h"

#include <QFileInfo>

namespace sleuth {

CurrentCase::CurrentCase() {
    connect(&investigator, &Investigator::runFinished, &selection, &Selection::addRun);
    connect(&investigator, &Investigator::baselineFinished, &selection, &Selection::setCase);
    connect(&investigator, &Investigator::foundSoFar, this,
            [this](const CasePtr& found) { enter(Stage::VerdictSoFar, found); });
    connect(&investigator, &Investigator::concluded, this, &CurrentCase::conclude);
    connect(&investigator, &Investigator::wasRead, this, &CurrentCase::showRead);
    connect(&investigator, &Investigator::failed, this, &CurrentCase::showFailure);
    connect(&investigator, &Investigator::runningChanged, this, &CurrentCase::changed);
    connect(&investigator, &Investigator::memchecked, this, [this](const CasePtr& found) {
        script.noticeChanges();
        if (found && stage_ == Stage::Concluded && script.file().bytes == attempt_.bytes)
            enter(Stage::Concluded, found);
    });
    connect(&outbox, &Outbox::began, this, &CurrentCase::changed);
    connect(&outbox, &Outbox::written, this, &CurrentCase::changed);
    connect(&outbox, &Outbox::failed, this, &CurrentCase::changed);
    connect(&script, &Script::changed, this, &CurrentCase::changed);
    connect(&stepBrowser, &StepBrowser::activityChanged, this, &CurrentCase::changed);
    // Each run reads the file anew, so the edit itself would pass for a factor's effect.
    connect(&script, &Script::rewritten, this, [this] {
        investigator.abandon();
        if (stage_ != Stage::Running && stage_ != Stage::VerdictSoFar)
            return;
        remark_ = "The file was saved while it was being run, so those runs were discarded.";
        enter(Stage::NotRun, nullptr);
    });
}

void CurrentCase::open(const std::string& pathOrName) {
    if (!pathOrName.empty())
        script.open(findScenario(pathOrName));
    begin(pathOrName.empty() ? Subject::Nothing : Subject::Scenario);
    enter(Stage::NotRun, nullptr);
}

void CurrentCase::openModule(const std::string& name) {
    script.open({.name = name, .isModule = true});
    begin(Subject::Scenario);
    enter(Stage::NotRun, nullptr);
}

void CurrentCase::openCase(const QString& path) {
    const QString absolute = QFileInfo(path).absoluteFilePath();
    begin(Subject::SavedCase);
    casePath_ = absolute;
    caseName_ = QFileInfo(absolute).fileName();
    investigator.startReading([file = absolute.toStdString()](const std::stop_token&) { return loadCase(file); });
    enter(Stage::Reading, nullptr);
}

void CurrentCase::showCase(const CasePtr& found, const QString& name) {
    begin(Subject::SavedCase);
    caseName_ = name;
    showRead(found);
}

void CurrentCase::openScenarioOfCase() {
    const CasePtr saved = saved_;
    const QString savedName = name();
    if (const Scenario& scenario = saved->scenario; scenario.isModule)
        openModule(scenario.name);
    else
        open(scenario.isBuiltIn() ? scenario.name : originalPath(*saved).string());
    setEarlier(saved, savedName);
}

void CurrentCase::compare(const Comparison& comparison) {
    if (subject_ != Subject::Files)
        begin(Subject::Files);
    comparison_ = comparison;
    if (comparison.paths.size() < 2) {
        investigator.abandon();
        return enter(Stage::NotRun, nullptr);
    }
    std::vector<std::filesystem::path> paths;
    for (const QString& path : comparison.paths)
        paths.emplace_back(path.toStdString());
    investigator.startReading([paths, tolerance = comparison.tolerance](const std::stop_token& stop) {
        return compareFiles(paths, tolerance, stop);
    });
    enter(Stage::Reading, nullptr);
}

void CurrentCase::reload() {
    if (subject_ == Subject::SavedCase)
        return casePath_.isEmpty() ? showCase(CasePtr(saved_), caseName_) : openCase(casePath_);
    if (subject_ == Subject::Files)
        return compare(Comparison(comparison_));
    script.noticeChanges();
    script.reload();
}

void CurrentCase::begin(Subject subject) {
    subject_ = subject;
    stage_ = Stage::NotRun;
    casePath_.clear();
    saved_.reset();
    comparison_ = {};
    judged_ = attempt_ = {};
    remark_.clear();
    earlier_.reset();
    beforeEdit_.reset();
    if (subject != Subject::Scenario)
        script.open({});
    investigator.abandon();
    emit subjectReplaced();
}

void CurrentCase::setHidesAnswers(bool hides) {
    if (std::exchange(hidesAnswers_, hides) != hides)
        emit changed();
}

void CurrentCase::showKeptSource(const CasePtr& found) {
    script.showKept(found->scenario, keptSource(*found, found->scenario.path));
    attempt_ = {{}, script.text(), script.file().bytes, found};
}

void CurrentCase::showRead(const CasePtr& found) {
    if (subject_ == Subject::SavedCase)
        saved_ = found;
    if (subject_ == Subject::SavedCase && found->files) {
        for (const std::string& path : found->files->paths)
            comparison_.paths << fromUtf8(path);
        comparison_.tolerance = found->files->tolerance;
    } else if (subject_ == Subject::SavedCase) {
        showKeptSource(found);
    }
    enter(Stage::Concluded, found);
    if (subject_ == Subject::SavedCase)
        emit caseOpened();
}

void CurrentCase::showFailure(const Message& why) {
    if (subject_ == Subject::SavedCase && !saved_) {
        open({});
        emit caseRefused(why);
    } else if (stage_ == Stage::Concluded) { // It was memcheck, and the verdict stands without it.
        remark_ = sentenceFor(why);
        emit changed();
    } else {
        beforeEdit_.reset();
        attempt_.found.reset();
        Case failed{.scenario = script.scenario(), .doubts = {{Doubt::Kind::Runs, why}}};
        judge(failed);
        enter(Stage::Concluded, std::make_shared<const Case>(std::move(failed)));
    }
}

void CurrentCase::setEarlier(const CasePtr& found, const QString& name) {
    earlier_ = found;
    earlierName_ = name;
    traceChanges();
    emit changed();
}

QString CurrentCase::name() const {
    if (subject_ == Subject::Files)
        return "Compare files";
    return subject_ == Subject::SavedCase ? caseName_ : QFileInfo(fromUtf8(script.scenario().name)).fileName();
}

Request CurrentCase::requestWith(Request options) const {
    options.scenario = script.scenario().name;
    options.isModule = script.scenario().isModule;
    // The core knows the variant of a built-in scenario, but not that of the user's copy.
    if (const auto& variant = script.scenario().variant; !script.isBuiltIn())
        options.arguments.insert(options.arguments.begin(), variant.begin(), variant.end());
    return options;
}

void CurrentCase::run(Request options, const ExpectedAnswers& expected) {
    if (saved_) {
        earlier_ = saved_;
        earlierName_ = name();
        remark_.clear();
        investigator.startAgain(saved_, options.python);
        return enter(Stage::Running, nullptr);
    }
    repeatsMemcheck_ = concluded() && concluded()->memcheck && textIsAsRun();
    attempt_ = {options, script.text(), script.file().bytes};
    remark_.clear();
    investigator.start(requestWith(std::move(options)), expected);
    enter(Stage::Running, nullptr);
}

void CurrentCase::resume(const Attempt& attempt, const CasePtr& found) {
    judged_ = attempt_ = attempt;
    enter(Stage::Concluded, found);
}

void CurrentCase::memcheck() {
    investigator.startMemcheck(attempt_.found, attempt_.request.timeoutSeconds);
}

bool CurrentCase::canMemcheck() const {
    return subject_ == Subject::Scenario && stage_ == Stage::Concluded && attempt_.found &&
           !attempt_.found->runs.empty() && !investigator.running() && textIsAsRun();
}

void CurrentCase::conclude(const CasePtr& found) {
    script.noticeChanges();
    if (stage_ == Stage::NotRun || investigator.running())
        return;
    if (saved_ && !found->runs.empty()) // A built-in scenario is run as it is today.
        showKeptSource(found);
    attempt_.found = found;
    const bool onlyTextChanged = !saved_ && judged_.found && judged_.bytes != attempt_.bytes &&
                                 judged_.request.python == attempt_.request.python &&
                                 judged_.request.arguments == attempt_.request.arguments;
    beforeEdit_ = tracesEdits_ && onlyTextChanged ? judged_.found : nullptr;
    if (found->verdict != Verdict::Inconclusive)
        judged_ = attempt_;
    enter(Stage::Concluded, found);
    if (std::exchange(repeatsMemcheck_, false) && found->complete && canMemcheck())
        memcheck();
}

void CurrentCase::enter(Stage stage, const CasePtr& found) {
    stage_ = stage;
    selection.setCase(found);
    traceChanges();
    emit changed();
}

void CurrentCase::traceChanges() {
    tracing_.cancel();
    tracked_.reset();
    emit fatesChanged();
    const CasePtr before = earlier_ ? earlier_ : beforeEdit_;
    if (!before || !concluded())
        return;
    // On a worker, because telling cured from silenced reads the tensors.
    const auto trace = [this, before, after = concluded()](const std::stop_token&) -> LatestJob::Delivery {
        return [this, tracked = trackFindings(*before, *after)] {
            tracked_ = tracked;
            emit fatesChanged();
            emit changed();
        };
    };
    tracing_.start(trace, [this](const QString& why) {
        remark_ = "The two cases cannot be compared: " + why;
        emit changed();
    });
}

QString CurrentCase::remark() const {
    if (subject_ == Subject::Scenario && stage_ != Stage::NotRun && !textIsAsRun())
        return "The source has changed since this run. Run again to see what the edit does.";
    if (!remark_.isEmpty())
        return remark_;
    if (!tracked_)
        return earlier_ && !concluded() ? "The findings will be held against those of " + earlierName_ + "." : "";
    return earlier_ ? "Findings since " + earlierName_ + ": " + fromUtf8(countByStatus(*tracked_)) + "."
                    : fromUtf8(describeEdit(*tracked_));
}

} // namespace sleuth
