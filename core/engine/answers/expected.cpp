#include "core/engine/answers/expected.h"

#include "core/engine/judge/verdict.h"
#include "core/model/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace sleuth {
namespace {

constexpr std::size_t mostNamed = 5;

bool isWrong(const CaptureReport& report) {
    return std::ranges::count(report.findings, Cause::Wrong, &Finding::cause) > 0;
}

std::string describeType(const TensorValue& value) {
    return fmt::format("{} {}{}", value.dtype().name(), shapeText(value.shape),
                       value.isSparse() ? " " + value.layout : "");
}

/// Takes the answers of one batch, and then mends the verdict once.
class Judge {
public:
    explicit Judge(Case& found) : found_(found), hadFault_(hasFault(found)), hadWorse_(hasFault(found, Cause::Wrong)) {}

    void hold(CaptureReport& report) {
        const Capture& capture = report.capture;
        if (!capture.expected)
            return;
        const auto run =
            std::ranges::find_if(found_.runs, [&](const RunPtr& each) { return each->find(capture.name) != nullptr; });
        if (run == found_.runs.end())
            return doubt(fmt::format("no run has `{}`, so its expected answer was not checked", capture.name));
        const ValueDifference difference = compareWithAnswer(capture.value, *capture.expected);
        Finding wrong{.cause = Cause::Wrong,
                      .elements = difference.elements,
                      .reshaped = difference.reshaped,
                      .example = {*run, *run}};
        // An answer makes a result of a leftover, so what was only noted in it counts now.
        countNotedFindings(report);
        for (const Finding& other : report.findings) {
            if (isFault(other)) {
                wrong.elements = wrong.elements - other.elements;
                wrong.reshaped = wrong.reshaped && !other.reshaped;
            }
        }
        ++judged_;
        if (wrong.reshaped || !wrong.elements.empty())
            insert(report, std::move(wrong));
        else if (!difference.any())
            right_.push_back(capture.name);
    }

    void doubt(std::string clause) { doubts_.push_back(std::move(clause)); }

    void conclude() {
        if (judged_ > 0 && std::ranges::count(found_.tested, Cause::Wrong) == 0)
            found_.tested.push_back(Cause::Wrong);
        if (newFault_ && (!hadFault_ || (!hadWorse_ && newFault_->second <= Cause::Wrong))) {
            replaceVerdict(Verdict::Diverges, newFault_->first);
        } else if (!doubts_.empty() && !hadFault_ && found_.verdict != Verdict::Inconclusive) {
            replaceVerdict(Verdict::Inconclusive, doubts_.front());
            doubts_.erase(doubts_.begin());
        } else if (!right_.empty()) {
            sayWhatIsRight();
        }
        for (const std::string& clause : std::span(doubts_).first(std::min(doubts_.size(), mostNamed)))
            found_.notes.push_back(asSentence(clause));
        if (doubts_.size() > mostNamed)
            found_.notes.push_back(
                fmt::format("{} more expected answers were not checked.", doubts_.size() - mostNamed));
    }

private:
    void countNotedFindings(CaptureReport& report) {
        for (Finding& finding : std::exchange(report.noted, {}))
            isFault(finding) ? insert(report, std::move(finding)) : report.noted.push_back(std::move(finding));
    }

    void insert(CaptureReport& report, Finding finding) {
        const Capture& capture = report.capture;
        if (isFault(finding) && (!newFault_ || finding.cause < newFault_->second)) {
            const std::string place = capture.at.known() ? fmt::format(" ({})", describe(capture.at)) : "";
            const std::string detail = describeWrongValue(finding, capture);
            newFault_ = {fmt::format("in `{}`{}, {}{}", capture.name, place, describe(finding, capture),
                                     detail.empty() ? "" : ": " + detail),
                         finding.cause};
        }
        const auto place = std::ranges::upper_bound(report.findings, finding.cause, {}, &Finding::cause);
        report.findings.insert(place, std::move(finding));
    }

    void replaceVerdict(Verdict verdict, const std::string& clause) {
        if (found_.verdict == Verdict::Inconclusive)
            found_.notes.push_back(found_.reason);
        found_.verdict = verdict;
        found_.reason = asSentence(clause);
    }

    void sayWhatIsRight() {
        const std::string clause = right_.size() == 1
                                       ? fmt::format("`{}` matches its expected answer", right_.front())
                                       : fmt::format("{} captures match their expected answers", right_.size());
        constexpr std::string_view caution = "that means repeatable, not correct";
        const std::size_t at = found_.reason.find(caution);
        if (found_.verdict == Verdict::Stable && at != std::string::npos)
            found_.reason.replace(at, caution.size(), clause);
        else
            found_.notes.push_back(asSentence("in the baseline, " + clause));
    }

    Case& found_;
    bool hadFault_;
    bool hadWorse_;
    std::size_t judged_ = 0;
    /// The worst, as a clause.
    std::optional<std::pair<std::string, Cause>> newFault_;
    std::vector<std::string> right_;
    std::vector<std::string> doubts_;
};

std::string listCaptures(const Case& found) {
    std::vector<std::string> names;
    for (const CaptureReport& report : std::span(found.captures).first(std::min(found.captures.size(), mostNamed)))
        names.push_back(report.capture.name);
    if (names.empty())
        return "nothing was captured";
    return fmt::format("the captures are `{}`{}", fmt::join(names, "`, `"),
                       found.captures.size() > mostNamed ? " and more" : "");
}

CaptureReport* onlyResult(Case& found) {
    const auto isResult = [](const CaptureReport& report) { return report.capture.role != Role::Leftover; };
    if (std::ranges::count_if(found.captures, isResult) == 1)
        return &*std::ranges::find_if(found.captures, isResult);
    return found.captures.size() == 1 ? &found.captures.front() : nullptr;
}

} // namespace

Tolerance toleranceFor(const TensorValue& result, const Expectation& answer) {
    return answer.tolerance.value_or(defaultTolerance(result.dtype(), answer.value.dtype()));
}

ValueDifference compareWithAnswer(const TensorValue& result, const Expectation& answer) {
    return compareWithin(answer.value, result, toleranceFor(result, answer));
}

std::string describeWrongValue(const Finding& finding, const Capture& capture) {
    if (finding.cause != Cause::Wrong || !capture.expected)
        return "";
    const TensorValue& answer = capture.expected->value;
    if (finding.elements.empty())
        return fmt::format("it is {} and should be {}", describeType(capture.value), describeType(answer));
    const std::uint64_t index = finding.elements.first();
    const Tolerance tolerance = toleranceFor(capture.value, *capture.expected);
    return fmt::format(
        "{} is {} and should be {}{}", capture.value.shape.empty() ? "it" : indexText(capture.value.shape, index),
        ElementReader(capture.value).textAt(index), ElementReader(answer).textAt(index),
        tolerance == Tolerance{} ? "" : fmt::format(" (rtol {:g}, atol {:g})", tolerance.relative, tolerance.absolute));
}

void judgeProbedAnswers(Case& found) {
    Judge judge(found);
    for (CaptureReport& report : found.captures)
        if (!isWrong(report))
            judge.hold(report);
    judge.conclude();
}

void judgeAnswers(Case& found, const std::vector<NamedAnswer>& answers, const GivenTolerance& tolerance) {
    std::unordered_map<std::string, CaptureReport*> byName;
    for (CaptureReport& report : found.captures)
        byName[report.capture.name] = &report;
    Judge judge(found);
    for (const NamedAnswer& answer : answers) {
        CaptureReport* report = byName[answer.name];
        if (!report && answer.nameIsGuess && answers.size() == 1)
            report = onlyResult(found);
        if (!report) {
            judge.doubt(fmt::format("the expected answer `{}` matches no capture; {}{}", answer.name,
                                    listCaptures(found), answer.nameIsGuess ? "; choose one with NAME=FILE" : ""));
        } else if (!isWrong(*report)) {
            const DType& dtype = report->capture.value.dtype();
            report->capture.expected = {answer.value, answer.tolerance
                                                          ? answer.tolerance
                                                          : tolerance.completedFor(dtype, answer.value.dtype())};
            judge.hold(*report);
        }
    }
    judge.conclude();
}

} // namespace sleuth
