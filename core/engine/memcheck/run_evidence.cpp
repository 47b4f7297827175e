#include "core/engine/memcheck/run_evidence.h"

#include "core/engine/memcheck/capture_bits.h"
#include "core/engine/memcheck/combination.h"
#include "core/engine/memcheck/errors.h"
#include "core/guest/capture/messages.h"
#include "core/model/catalogue.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <utility>

namespace sleuth::memcheck {
namespace {

namespace message = capture::message;
using State = MemcheckEvidence::State;

/// What the capture library said in one process.
struct Conversation {
    bool greeted = false;
    bool seesHeap = false;
    std::vector<std::string> cpuFeatures;
    std::vector<ArrayTrace> traces;
    bool lostUndefinedArray = false;
};

Conversation listenTo(const ValgrindLog& log) {
    struct Question {
        std::size_t trace = 0;
        std::optional<std::uint64_t> element;
    };
    Conversation heard;
    std::map<int, Question> questionByThread;
    for (const Entry& entry : log.entries) {
        const auto question = questionByThread.find(entry.thread);
        if (const auto* error = std::get_if<ReportedError>(&entry.content)) {
            if (question == questionByThread.end() || !isOurCheck(*error))
                continue;
            if (const auto element = std::exchange(question->second.element, std::nullopt))
                heard.traces[question->second.trace].sources[*element] = interpret(*error).source;
            continue;
        }
        std::istringstream words(std::get<ClientMessage>(entry.content).text);
        std::string prefix;
        std::string verb;
        if (!(words >> prefix >> verb) || prefix != message::prefix)
            continue;
        if (verb == message::greeting) {
            heard.greeted = static_cast<bool>(words >> heard.seesHeap);
            heard.cpuFeatures.assign(std::istream_iterator<std::string>(words), {});
        } else if (verb == message::array) {
            questionByThread[entry.thread] = {heard.traces.size()};
            ArrayTrace& trace = heard.traces.emplace_back();
            words >> trace.valuesDigest >> trace.bitsDigest;
        } else if (verb == message::element && question != questionByThread.end()) {
            words >> question->second.element.emplace();
        } else if (verb == message::unstored) {
            heard.lostUndefinedArray = true;
        }
    }
    return heard;
}

void addErrors(const ValgrindLog& log, MemcheckEvidence& evidence) {
    for (const Entry& entry : log.entries) {
        const auto* reported = std::get_if<ReportedError>(&entry.content);
        if (!reported || isOurCheck(*reported))
            continue;
        if (isNoise(*reported))
            ++evidence.filteredErrors;
        else
            evidence.errors.push_back(interpret(*reported));
    }
}

void addCaptures(const Case& found, const Run& run, Conversation& heard, MemcheckEvidence& evidence) {
    std::map<std::string, const TensorValue*> reported;
    for (const CaptureReport& report : found.captures)
        reported[report.capture.name] = &report.capture.value;
    for (const Capture& capture : run.captures) {
        std::optional<Definedness> bits = definednessOf(capture.value, heard.traces);
        const auto native = reported.find(capture.name);
        // Captures past the agent's limit are folded into one digest, whose own bits tell nothing.
        const bool hidesGarbage = heard.lostUndefinedArray && capture.value.dtype().name() == "digest";
        if (bits && !hidesGarbage && native != reported.end() && native->second->shape == capture.value.shape &&
            native->second->dtype() == capture.value.dtype())
            evidence.captures[capture.name] = std::move(*bits);
    }
}

/// Why the run's silence would prove nothing, or nothing.
Message doubt(const Case& found, const Run& run, const ValgrindLog& log, const MemcheckEvidence& evidence) {
    const Run& baseline = *found.runs.front();
    if (!run.outcome.sameAs(baseline.outcome))
        return run.outcome.kind == Outcome::Kind::TimedOut
                   ? say("valgrind-timed-out", describe(run.outcome))
                   : quote(fmt::format("under Valgrind the run {}, unlike the native baseline", describe(run.outcome)));
    if (!log.finished)
        return quote(fmt::format("Valgrind's report is cut off ({}), as when your script turns into another program",
                                 log.damage.empty() ? "it names no end" : log.damage));
    const ResultFilter isResult(found);
    for (const CaptureReport& report : found.captures) {
        const Capture& capture = report.capture;
        if (isResult(capture) && baseline.find(capture.name) && !evidence.find(capture.name))
            return quote(fmt::format("`{}` was not checked, because {}", capture.name,
                                     !run.find(capture.name) ? "the run under Valgrind did not reach it"
                                     : run.find(capture.name)->value.shape != capture.value.shape
                                         ? "it has another shape under Valgrind"
                                         : "its bits could not be read"));
    }
    return {};
}

} // namespace

MemcheckEvidence evidenceOfRun(const Case& found, const Run& run, const std::map<int, std::string>& reports) {
    const auto own = reports.find(run.processId);
    if (own == reports.end())
        return {.obstacle = quote("Valgrind left no report of a run that " + describe(run.outcome))};
    const ValgrindLog log = parseValgrindXml(own->second);
    if (!log.hasKnownProtocol())
        return {.obstacle = quote(log.protocol == 0 ? "Valgrind's report cannot be read: " + log.damage
                                                    : fmt::format("Valgrind writes XML protocol {}, and tensorsleuth "
                                                                  "reads 4 to 6",
                                                                  log.protocol))};
    Conversation heard = listenTo(log);
    if (!heard.greeted)
        return {.obstacle =
                    quote(run.outcome.finished()
                              ? "your script did not answer under Valgrind; if tensorsleuth was built before "
                                "Valgrind was installed, run CMake and build it again"
                              : "under Valgrind the run " + describe(run.outcome) + " before anything was checked")};
    if (!heard.seesHeap)
        return {.obstacle = quote("memcheck did not see a fresh block from malloc, so another allocator is in use")};

    MemcheckEvidence evidence;
    for (const std::string& feature : found.environment.cpuFeatures)
        if (std::ranges::count(heard.cpuFeatures, feature) == 0)
            evidence.hiddenCpuFeatures.push_back(feature);
    addCaptures(found, run, heard, evidence);
    addErrors(log, evidence);
    for (const auto& [process, xml] : reports) {
        if (process == run.processId)
            continue;
        addErrors(parseValgrindXml(xml), evidence);
        ++evidence.otherProcesses;
    }
    evidence.obstacle = doubt(found, run, log, evidence);
    if (!evidence.obstacle.empty())
        evidence.obstacle = joinClauses({evidence.obstacle, run.hindrance});
    evidence.state = evidence.obstacle.empty() ? State::Complete : State::Partial;
    return evidence;
}

void linkAndSortErrors(const Case& found, MemcheckEvidence& evidence) {
    for (MemcheckError& error : evidence.errors) {
        if (error.source.allocatedAt.empty())
            continue;
        const auto sharesSource = [&](const TracedElements& traced) { return traced.source.sameAs(error.source); };
        for (const CaptureReport& report : found.captures)
            if (const Definedness* bits = evidence.find(report.capture.name))
                if (std::ranges::any_of(bits->sources, sharesSource))
                    error.captures.push_back(report.capture.name);
    }
    std::ranges::stable_sort(evidence.errors, {}, [](const MemcheckError& error) {
        return std::pair(error.captures.empty(), !isInvalidAccess(error));
    });
}

} // namespace sleuth::memcheck
