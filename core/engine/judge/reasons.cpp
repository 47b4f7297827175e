#include "core/engine/judge/reasons.h"

#include "core/engine/answers/expected.h"
#include "core/engine/judge/devices.h"
#include "core/engine/judge/file_reasons.h"
#include "core/engine/memcheck/combination.h"
#include "core/engine/memcheck/errors.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

constexpr std::size_t mostSeedsTold = 5;

/// The least is the worst. What two runs show of memory comes before what only memcheck sees.
template <typename AnyFinding>
auto rankOf(const AnyFinding& finding) {
    return std::tuple(!isFault(finding), !isMemoryCause(finding.cause) || memcheck::isFromMemcheck(finding),
                      finding.cause);
}

Message lookAt(const OriginPtr& origin) {
    if (!origin || !origin->culprit)
        return {};
    const Culprit& culprit = *origin->culprit;
    return say("look-at", describe(culprit.at) + (culprit.op.empty() ? "" : " (" + culprit.op + ")"));
}

bool hasFailingSeed(const Case& found) {
    return found.seedSweep && !found.seedSweep->failing.empty();
}

Message tellDivergingTests(const Case& found) {
    std::set<std::string> tests;
    for (const RunFinding& finding : found.findings)
        if (finding.in == RunFinding::In::Test)
            tests.insert(finding.test);
    return tests.size() < 2 ? Message() : say("tests-diverge", tests.size(), found.runs.front()->tests.size());
}

Message tell(const Case& found, const Finding& finding, const Capture& capture) {
    if (finding.cause == Cause::Differs)
        return tellDifferenceOfFiles(found, finding, capture);
    if (finding.cause == Cause::NonFinite && hasFailingSeed(found))
        return tellFailingSeeds(*found.seedSweep, finding.origin);
    if (const std::string value = describeWrongValue(finding, capture); !value.empty())
        return say("wrong-answer", nameAndPlace(capture), describe(finding, capture), value);
    const Definedness* bits = found.memcheck ? found.memcheck->find(capture.name) : nullptr;
    if (bits && memcheck::isFromMemcheck(finding))
        for (const auto& [source, elements] : bits->sources)
            if (!(elements & finding.elements).empty())
                return say("garbage-in-capture", elementsAre(capture, finding.elements), memcheck::describe(source));
    return joinClauses({say("capture-varies", nameAndPlace(capture), describe(finding, capture)),
                        lookAt(finding.origin), tellDivergingTests(found)});
}

Message tell(const Case& found, const RunFinding& finding) {
    if (finding.cause == Cause::NonFinite && hasFailingSeed(found))
        return tellFailingSeeds(*found.seedSweep, finding.origin);
    if (found.memcheck && memcheck::isFromMemcheck(finding))
        for (const MemcheckError& error : found.memcheck->errors)
            if (memcheck::printsStackGarbage(error))
                return say("garbage-in-text", memcheck::describe(error.source));
    return joinClauses(
        {say("run-varies", asClause(describe(finding))), lookAt(finding.origin), tellDivergingTests(found)});
}

/// Concurrency that the baseline had, and that no run varied.
Message threadsCaveat(const Case& found) {
    std::vector<Message> clauses;
    for (const Message& entry : found.ledger.notVaried)
        if (entry.code == say("factor-scheduling").code || entry.code == say("pool-threads", "").code)
            clauses.push_back(say("was-not-varied", entry));
    return joinClauses(std::move(clauses));
}

/// An omitted result is a doubt, so these are variables that the script left.
Message omissionCaveat(const Case& found) {
    const std::vector<Omission>& omissions = found.runs.front()->omissions;
    return omissions.empty() ? Message() : say("was-not-compared", omissions.front().name);
}

/// The subject of "stayed the same".
std::string describeSteady(const Case& found) {
    if (const std::size_t tests = found.runs.front()->tests.size(); tests > 0)
        return tests == 1 ? "the test's outcome" : fmt::format("the outcomes of all {} tests", tests);
    const auto steady =
        std::ranges::count_if(found.captures, [](const CaptureReport& report) { return !differsHarmlessly(report); });
    if (steady != std::ssize(found.captures))
        return "every result";
    return steady == 0   ? "the printed text"
           : steady == 1 ? "the capture"
           : steady == 2 ? "both captures"
                         : fmt::format("all {} captures", steady);
}

} // namespace

Message tellWorstFinding(const Case& found) {
    const Finding* worst = nullptr;
    const Capture* where = nullptr;
    const auto rankIn = [](const Finding& finding, const Capture& capture) {
        return std::tuple(rankOf(finding), leadingRank(finding, capture));
    };
    for (const CaptureReport& report : found.captures) {
        for (const Finding& finding : report.findings) {
            if (!worst || rankIn(finding, report.capture) < rankIn(*worst, *where)) {
                worst = &finding;
                where = &report.capture;
            }
        }
    }
    // That a capture is missing says less than how the run ended.
    const auto ofRun = std::ranges::min_element(found.findings, {}, rankOf<RunFinding>);
    if (!worst || (ofRun != found.findings.end() &&
                   (rankOf(*ofRun) < rankOf(*worst) ||
                    (ofRun->cause == worst->cause && worst->elements.empty() && worst->missing))))
        return tell(found, *ofRun);
    return tell(found, *worst, *where);
}

Message tellAgreement(const Case& found) {
    std::vector<std::string> answered;
    for (const CaptureReport& report : found.captures)
        if (report.capture.expected && found.hasTested(Cause::Wrong))
            answered.push_back(report.capture.name);
    const Message right = answered.empty() ? Message() : tellRightAnswers(answered);
    if (found.files)
        return joinClauses({tellAgreementOfFiles(found, found.files->tolerance), right});
    const Message device = deviceCaveat(found);
    const Message threads = threadsCaveat(found);
    const std::string_view part = device.empty() ? "" : found.hasTested(Cause::OutOfBounds) ? "main " : "some ";
    const std::string varied = fmt::format("{}memory{}", part, threads.empty() ? ", seeds and threads" : " and seeds");
    return joinClauses({say("stable", describeSteady(found), varied, found.runsMade()),
                        right.empty() ? say("only-repeatable") : right, device, threads, omissionCaveat(found)});
}

Message tellFailingSeeds(const SeedSweep& sweep, const OriginPtr& origin) {
    const std::span failing = sweep.failing;
    if (sweep.tried == 1)
        return joinClauses({say("non-finite-seed", failing[0]), lookAt(origin)});
    const std::string seeds =
        fmt::format("{}{}", fmt::join(failing.first(std::min(failing.size(), mostSeedsTold)), ", "),
                    failing.size() > mostSeedsTold ? " and more" : "");
    return joinClauses(
        {say("non-finite-seeds", failing.size(), sweep.tried, seeds), lookAt(origin), say("replay-seed", failing[0])});
}

Message tellRightAnswers(const std::vector<std::string>& names) {
    return names.size() == 1 ? say("answer-matches", names.front()) : say("answers-match", names.size());
}

std::string elementsAre(const Capture& capture, const ElementSet& elements) {
    return fmt::format("in {}, {} {}", nameAndPlace(capture), memcheck::describe(elements, capture.value.shape),
                       elements.count() == 1 ? "is" : "are");
}

} // namespace sleuth
