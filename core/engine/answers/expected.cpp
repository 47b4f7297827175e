#include "core/engine/answers/expected.h"

#include "core/engine/judge/judge.h"
#include "core/engine/judge/reasons.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace sleuth {
namespace {

constexpr std::size_t mostNamed = 5;

bool isWrong(const CaptureReport& report) {
    return std::ranges::count(report.findings, Cause::Wrong, &Finding::cause) > 0;
}

/// Adds what one batch of answers shows, and then has the case judged once.
class AnswerCheck {
public:
    explicit AnswerCheck(Case& found) : found_(found) {}

    void hold(CaptureReport& report) {
        const Capture& capture = report.capture;
        if (!capture.expected)
            return;
        const auto run =
            std::ranges::find_if(found_.runs, [&](const RunPtr& each) { return each->find(capture.name) != nullptr; });
        if (run == found_.runs.end())
            return doubt(say("answer-not-checked", capture.name));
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
        if (!found_.hasTested(Cause::Wrong))
            found_.tested.push_back(Cause::Wrong);
        if (wrong.reshaped || !wrong.elements.empty())
            insert(report, std::move(wrong));
        else if (!difference.any())
            right_.push_back(capture.name);
    }

    void doubt(Message why) {
        if (++doubts_ <= mostNamed)
            found_.doubts.push_back({Doubt::Kind::Answer, std::move(why)});
    }

    void conclude() {
        if (doubts_ > mostNamed)
            found_.doubts.push_back({Doubt::Kind::Answer, say("more-answers-not-checked", doubts_ - mostNamed)});
        judge(found_);
        if (!right_.empty() && found_.verdict != Verdict::Stable) // A stable case's reason says it.
            found_.notes.push_back(say("in-baseline", tellRightAnswers(right_)));
    }

private:
    static void countNotedFindings(CaptureReport& report) {
        for (Finding& finding : std::exchange(report.noted, {}))
            isFault(finding) && finding.cause != Cause::NonFinite ? insert(report, std::move(finding))
                                                                  : report.noted.push_back(std::move(finding));
    }

    static void insert(CaptureReport& report, Finding finding) {
        const auto place = std::ranges::upper_bound(report.findings, finding.cause, {}, &Finding::cause);
        report.findings.insert(place, std::move(finding));
    }

    Case& found_;
    std::vector<std::string> right_;
    std::size_t doubts_ = 0;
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

/// An array of the script's own process is meant before a number, a column or a worker's value.
CaptureReport* onlyResult(Case& found) {
    const auto isResult = [](const CaptureReport& report) { return report.capture.role != Role::Leftover; };
    const auto isOwnArray = [](const CaptureReport& report) {
        return !report.capture.isNumber && !report.capture.labels && report.capture.worker == 0;
    };
    const auto isOwnResult = [&](const CaptureReport& report) { return isResult(report) && isOwnArray(report); };
    if (std::ranges::count_if(found.captures, isOwnResult) == 1)
        return &*std::ranges::find_if(found.captures, isOwnResult);
    if (std::ranges::count_if(found.captures, isOwnArray) == 1)
        return &*std::ranges::find_if(found.captures, isOwnArray);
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
        return fmt::format("it is {} and should be {}", typeText(capture.value), typeText(answer));
    const std::uint64_t index = finding.elements.first();
    const Tolerance tolerance = toleranceFor(capture.value, *capture.expected);
    return fmt::format(
        "{} is {} and should be {}{}", capture.value.shape.empty() ? "it" : elementText(capture, index),
        ElementReader(capture.value).textAt(index), ElementReader(answer).textAt(index),
        tolerance == Tolerance{} ? "" : fmt::format(" (rtol {:g}, atol {:g})", tolerance.relative, tolerance.absolute));
}

void checkProbedAnswers(Case& found) {
    AnswerCheck check(found);
    for (CaptureReport& report : found.captures)
        if (!isWrong(report))
            check.hold(report);
    check.conclude();
}

void checkAnswers(Case& found, const std::vector<NamedAnswer>& answers, const GivenTolerance& tolerance) {
    std::unordered_map<std::string, CaptureReport*> byName;
    for (CaptureReport& report : found.captures)
        byName[report.capture.name] = &report;
    AnswerCheck check(found);
    for (const NamedAnswer& answer : answers) {
        CaptureReport* report = byName[answer.name];
        if (!report && answer.nameIsGuess && answers.size() == 1)
            report = onlyResult(found);
        if (!report) {
            check.doubt(say("answer-unmatched", answer.name,
                            listCaptures(found) + (answer.nameIsGuess ? "; choose one with NAME=FILE" : "")));
        } else if (!isWrong(*report)) {
            const DType& dtype = report->capture.value.dtype();
            report->capture.expected = {answer.value, answer.tolerance
                                                          ? answer.tolerance
                                                          : tolerance.completedFor(dtype, answer.value.dtype())};
            check.hold(*report);
        }
    }
    check.conclude();
}

} // namespace sleuth
