#include "ui/state/inquiry.h"

#include "core/view/edit_effect.h"
#include "ui/support/plain_text.h"

namespace sleuth {

Inquiry::Inquiry() {
    connect(&investigator, &Investigator::runFinished, &selection, &Selection::addRun);
    connect(&investigator, &Investigator::baselineFinished, &selection, &Selection::setCase);
    connect(&investigator, &Investigator::foundSoFar, this,
            [this](const CasePtr& found) { enter(Stage::VerdictSoFar, found); });
    connect(&investigator, &Investigator::concluded, this, &Inquiry::conclude);
    connect(&investigator, &Investigator::runningChanged, this, &Inquiry::changed);
    connect(&investigator, &Investigator::memchecked, this, [this](const CasePtr& found) {
        script.noticeChanges();
        if (found && stage_ == Stage::Concluded && script.file().bytes == attempt_.bytes)
            enter(Stage::Concluded, found);
    });
    connect(&script, &Script::changed, this, &Inquiry::changed);
    // Each run reads the file anew, so the edit itself would pass for a factor's effect.
    connect(&script, &Script::rewritten, this, [this] {
        investigator.abandon();
        if (stage_ != Stage::Running && stage_ != Stage::VerdictSoFar)
            return;
        remark_ = "The file was saved while it was being run, so those runs were discarded.";
        enter(Stage::NotRun, nullptr);
    });
}

void Inquiry::open(const std::string& pathOrName) {
    if (pathOrName.empty())
        script.close();
    else
        script.open(pathOrName);
    investigator.abandon();
    judged_ = attempt_ = {};
    remark_.clear();
    enter(Stage::NotRun, nullptr);
}

void Inquiry::run(Request options) {
    options.scenario = script.scenario().name;
    attempt_ = {options, script.text(), script.file().bytes};
    // The core knows the variant of a built-in scenario, but not that of the user's copy.
    if (const auto& variant = script.scenario().variant; !script.isBuiltIn())
        options.arguments.insert(options.arguments.begin(), variant.begin(), variant.end());
    remark_.clear();
    investigator.start(std::move(options));
    enter(Stage::Running, nullptr);
}

void Inquiry::memcheck() {
    investigator.startMemcheck(attempt_.found, attempt_.request.timeoutSeconds);
}

bool Inquiry::canMemcheck() const {
    return stage_ == Stage::Concluded && attempt_.found && !attempt_.found->runs.empty() && !investigator.running() &&
           textIsAsRun();
}

void Inquiry::conclude(const CasePtr& found) {
    script.noticeChanges();
    if (stage_ == Stage::NotRun || investigator.running())
        return;
    attempt_.found = found;
    const bool onlyTextChanged = judged_.found && judged_.bytes != attempt_.bytes &&
                                 judged_.request.python == attempt_.request.python &&
                                 judged_.request.arguments == attempt_.request.arguments;
    if (onlyTextChanged)
        remark_ = fromUtf8(describe(compareFindings(*judged_.found, *found)));
    if (found->verdict != Verdict::Inconclusive)
        judged_ = attempt_;
    enter(Stage::Concluded, found);
}

void Inquiry::enter(Stage stage, const CasePtr& found) {
    stage_ = stage;
    selection.setCase(found);
    emit changed();
}

QString Inquiry::remark() const {
    if (stage_ != Stage::NotRun && !textIsAsRun())
        return "The source has changed since this run. Run again to see what the edit does.";
    return remark_;
}

} // namespace sleuth
