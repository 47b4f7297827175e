#include "core/present/exports/json.h"

#include "core/engine/answers/expected.h"
#include "core/present/exports/json_parts.h"
#include "core/present/exports/memcheck_json.h"
#include "core/present/exports/timeline_json.h"
#include "core/present/terminal/exit_status.h"
#include "core/present/words/group_text.h"
#include "core/present/words/memcheck_words.h"

namespace sleuth {
namespace {

void addPlace(Json& object, const SourceLine& at) {
    object["file"] = textOrNull(at.file);
    object["line"] = at.known() ? Json(at.line) : Json();
}

Json toJson(const Contrast& contrast) {
    return {contrast.reference->number, contrast.varied->number};
}

Json toJson(const StackFrame& frame) {
    Json object{
        {"function", textOrNull(frame.function)}, {"module", textOrNull(frame.module)}, {"user", frame.inUserCode}};
    addPlace(object, {frame.file, frame.line});
    return object;
}

Json toJson(const TrailStep& step) {
    Json object{{"name", step.name},
                {"backward", step.backward},
                {"module", textOrNull(step.module)},
                {"count", step.badElements ? Json(*step.badElements) : Json()}};
    addPlace(object, step.at);
    return object;
}

Json toJson(const CaptureReport& report);
Json toJson(const RunPtr& run);
Json toJson(const Finding& finding);
Json toJson(const RunFinding& finding);

template <typename Item>
Json toJson(const std::vector<Item>& items) {
    Json array = Json::array();
    for (const Item& item : items)
        array.push_back(toJson(item));
    return array;
}

Json toJson(const BlockEvent& event) {
    Json object{{"source", textOrNull(event.source)},
                {"op", textOrNull(event.op)},
                {"python_stack", toJson(event.pythonStack)},
                {"native_stack", toJson(event.nativeStack)}};
    addPlace(object, event.at);
    return object;
}

/// Adds "origin" and "culprit", where they are known.
Json withOrigin(Json finding, const OriginPtr& origin) {
    if (!origin)
        return finding;
    constexpr std::array faults{"unknown", "script", "library"};
    Json& object = finding["origin"] = toJson(origin->allocated);
    object.update({{"bytes", origin->bytes ? Json(*origin->bytes) : Json()},
                   {"offset", origin->offset ? Json(*origin->offset) : Json()},
                   {"freed", origin->freed ? toJson(*origin->freed) : Json()},
                   {"touched", origin->touched ? toJson(*origin->touched) : Json()},
                   {"explanation", origin->explanation},
                   {"stage", textOrNull(origin->stage)},
                   {"source_capture", textOrNull(origin->source)},
                   {"trail",
                    {{"by", origin->trail.byOperator ? "operator" : "line"},
                     {"to", textOrNull(origin->trail.to)},
                     {"steps", toJson(origin->trail.steps)}}}});
    if (const auto& culprit = origin->culprit) {
        const StackFrame* library = decidingLibraryFrame(origin->decidingEvent().pythonStack);
        finding["culprit"] = {{"op", textOrNull(culprit->op)},
                              {"source", textOrNull(culprit->source)},
                              {"fault_in", faults.at(static_cast<std::size_t>(culprit->faultIn))},
                              {"hint", textOrNull(culprit->hint)},
                              {"process", textOrNull(culprit->process)},
                              {"library", library ? toJson(*library) : Json()}};
        addPlace(finding["culprit"], culprit->at);
    }
    return finding;
}

/// For a group, which has its origin once.
Json withTimeline(Json group, const OriginPtr& origin) {
    if (origin && origin->timeline)
        group["timeline"] = timelineJson(*origin->timeline);
    return withOrigin(std::move(group), origin);
}

Json toJson(const Finding& finding) {
    return withOrigin({{"cause", wordsFor(finding.cause).name},
                       {"count", finding.elements.count()},
                       {"elements", rangesJson(finding.elements)},
                       {"rounding", finding.rounding},
                       {"reshaped", finding.reshaped},
                       {"missing", finding.missing},
                       {"runs", toJson(finding.example)}},
                      finding.origin);
}

Json toJson(const RunFinding& finding) {
    Json object{{"cause", wordsFor(finding.cause).name},
                {"in", nameOf(finding.in)},
                {"rounding", finding.rounding},
                {"runs", toJson(finding.example)},
                {"seen", Json::array({finding.referenceText, finding.variedText})}};
    if (finding.in == RunFinding::In::Test)
        object["test"] = finding.test;
    return withOrigin(object, finding.origin);
}

Json toJson(const Tolerance& tolerance) {
    return {{"rtol", tolerance.relative}, {"atol", tolerance.absolute}};
}

Json groupsOf(const Case& found) {
    Json groups = Json::array();
    for (const FindingGroup& group : groupFindings(found)) {
        Json object{{"cause", wordsFor(group.cause).name},
                    {"rounding", group.rounding},
                    {"summary", summaryOf(group)},
                    {"captures", Json::array()},
                    {"findings", Json::array()}};
        for (const FindingGroup::InCapture& member : group.captures)
            object["captures"].push_back(member.report->capture.name);
        for (const RunFinding* finding : group.ofRuns)
            object["findings"].push_back(finding - found.findings.data());
        groups.push_back(withTimeline(object, group.origin));
    }
    return groups;
}

/// Names the first elements of each finding in a column by their rows.
void addRowLabels(Json& objects, const std::vector<Finding>& findings, const Capture& capture) {
    constexpr std::size_t mostRows = 100;
    for (std::size_t place = 0; place < findings.size() && rowLabelOf(capture, 0); ++place) {
        Json& rows = objects[place]["rows"] = Json::array();
        const ElementSet& elements = findings[place].elements;
        for (auto index = elements.next(0); index && rows.size() < mostRows; index = elements.next(*index + 1))
            rows.push_back(rowLabelOf(capture, *index).value_or(""));
    }
}

Json toJson(const CaptureReport& report) {
    constexpr std::array roles{"printed", "saved", "probed", "module", "leftover"};
    const Capture& capture = report.capture;
    Json object{{"name", capture.name}, {"role", roles.at(static_cast<std::size_t>(capture.role))}};
    addPlace(object, capture.at);
    object.update({{"dtype", capture.value.dtype().name()},
                   {"shape", capture.value.shape},
                   {"layout", capture.value.layout},
                   {"device", capture.device},
                   {"title", capture.title.empty() ? capture.name : capture.title},
                   {"rank", capture.rank ? Json(*capture.rank) : Json()},
                   {"worker", capture.worker == 0 ? Json() : Json(capture.worker)},
                   {"column", capture.labels ? textOrNull(capture.labels->column) : Json()},
                   {"findings", toJson(report.findings)},
                   {"noted", toJson(report.noted)},
                   {"natural_runs_differing", report.naturalRunsDiffering}});
    addRowLabels(object["findings"], report.findings, capture);
    addRowLabels(object["noted"], report.noted, capture);
    if (const auto& answer = capture.expected) {
        object["expected"] = {{"dtype", answer->value.dtype().name()}, {"shape", answer->value.shape}};
        object["expected"].update(toJson(toleranceFor(capture.value, *answer)));
    }
    return object;
}

Json toJson(const Conditions& conditions) {
    if (conditions.process == Process::Natural)
        return nullptr;
    Json levels;
    for (const Cause cause : allCauses) {
        const Level level = conditions.levels[cause];
        if (const CauseWords& words = wordsFor(cause); words.isFactor())
            levels[std::string(words.name)] = words.levelName ? Json(words.levelName(level)) : Json(level);
    }
    return levels;
}

Json toJson(const RunPtr& run) {
    constexpr std::array processes{"forked", "fresh", "natural"};
    constexpr std::array kinds{"finished", "raised", "exited", "crashed", "timed-out", "flooded"};
    Json outcome{{"kind", kinds.at(static_cast<std::size_t>(run->outcome.kind))},
                 {"what", textOrNull(run->outcome.what)},
                 {"message", textOrNull(run->outcome.message)}};
    addPlace(outcome, run->outcome.at);
    return {
        {"number", run->number},
        {"label", labelOf(*run)},
        {"process", !run->savedAs.empty() ? "saved" : processes.at(static_cast<std::size_t>(run->conditions.process))},
        {"conditions", toJson(run->conditions)},
        {"auxiliary", run->conditions.isAuxiliary()},
        {"outcome", outcome},
        {"seconds", run->seconds}};
}

Json toJson(const Environment& environment) {
    Json python;
    if (!environment.python.empty())
        python = {{"executable", environment.python},
                  {"version", environment.pythonVersion},
                  {"choice", environment.pythonChoice},
                  {"preimported", environment.preimported}};
    return {{"tensorsleuth", TENSORSLEUTH_VERSION},
            {"python", python},
            {"libraries", environment.libraries},
            {"cpu_features", environment.cpuFeatures},
            {"facts", environment.facts}};
}

/// Only where it was asked for.
void addMemcheck(const Case& found, Json& report) {
    if (!found.memcheck)
        return;
    report["memcheck"] = memcheckJson(*found.memcheck);
    const auto markOwn = [](const auto& findings, Json& objects) {
        for (std::size_t index = 0; index < findings.size(); ++index)
            if (memcheck::isFromMemcheck(findings[index]))
                objects[index]["seen_by"] = "memcheck";
    };
    markOwn(found.findings, report["findings"]);
    for (std::size_t index = 0; index < found.captures.size(); ++index) {
        Json& capture = report["captures"][index];
        capture["memcheck"] = memcheckJson(found, found.captures[index]);
        markOwn(found.captures[index].findings, capture["findings"]);
    }
}

Json entriesOf(const std::vector<Message>& entries) {
    Json all = Json::array();
    for (const Message& entry : entries)
        all.push_back({{"code", entry.code}, {"text", inWords(entry)}});
    return all;
}

} // namespace

Json textOrNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json rangesJson(const ElementSet& elements) {
    Json ranges = Json::array();
    for (const auto range : elements.ranges())
        ranges.push_back({range.begin, range.end});
    return ranges;
}

Json caseJson(const Case& found) {
    Json tested = Json::array();
    for (const Cause cause : found.tested)
        tested.push_back(wordsFor(cause).name);
    Json notes = Json::array();
    for (const Message& note : notesOf(found))
        notes.push_back({{"code", leadingCode(note)}, {"text", sentenceOf(note)}});
    Json report{{"format", 1},
                {"verdict", nameOf(found.verdict)},
                {"reason", sentenceOf(found.reason)},
                {"code", leadingCode(found.reason)},
                {"details", textOrNull(found.details)},
                {"complete", found.complete},
                {"tested", tested},
                {"notes", noteSentences(found)},
                {"coded_notes", notes},
                {"ledger",
                 {{"compared", entriesOf(found.ledger.compared)},
                  {"not_compared", entriesOf(found.ledger.notCompared)},
                  {"varied", entriesOf(found.ledger.varied)},
                  {"not_varied", entriesOf(found.ledger.notVaried)}}},
                {"scenario",
                 {{"name", found.scenario.name},
                  {"file", textOrNull(found.scenario.path)},
                  {"arguments", found.scenario.arguments}}},
                {"environment", toJson(found.environment)},
                {"options", found.options},
                {"groups", groupsOf(found)},
                {"findings", toJson(found.findings)},
                {"captures", toJson(found.captures)},
                {"runs", toJson(found.runs)},
                {"runs_made", found.runsMade()},
                {"seconds", found.seconds}};
    if (!found.nonFinite.empty())
        report["non_finite"] = withTimeline({{"summary", sentenceOf(found.nonFinite)}}, found.nonFiniteOrigin);
    if (found.crash)
        report["crash"] = toJson(*found.crash);
    if (const auto& sweep = found.seedSweep)
        report["seeds"] = {{"tried", sweep->tried}, {"failing", sweep->failing}};
    if (found.files && found.files->tolerance)
        report["tolerance"] = toJson(*found.files->tolerance);
    addMemcheck(found, report);
    return report;
}

std::string jsonText(const Json& report) {
    // A scenario may print bytes that are no UTF-8.
    return report.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string jsonReport(const Case& found) {
    return jsonText(caseJson(found));
}

std::string jsonReport(std::span<const Case> cases) {
    const Summary summary = summarize(cases);
    Json report{
        {"format", 1}, {"verdict", nameOf(summary.verdict)}, {"reason", summary.reason}, {"code", summary.code}};
    for (const Case& found : cases)
        report["cases"].push_back(caseJson(found));
    return jsonText(report);
}

} // namespace sleuth
