#include "core/launch/wire.h"

#include "core/launch/worker_captures.h"
#include "core/model/scenario.h"
#include "core/tensor/default_tolerance.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <utf8.h>

#include <cmath>
#include <istream>

using nlohmann::json;

namespace sleuth {
namespace {

Role roleOf(const json& event) {
    static const std::map<std::string, Role> roles{{"printed", Role::Printed},
                                                   {"saved", Role::Saved},
                                                   {"probed", Role::Probed},
                                                   {"module", Role::ModuleState},
                                                   {"leftover", Role::Leftover}};
    return roles.at(event.at("role"));
}

SourceLine placeOf(const json& event) {
    const json& place = event.at("at");
    return {std::filesystem::path(place.at(0).get<std::string>()).lexically_normal(), place.at(1)};
}

DenseArray arrayOf(const json& part, const std::shared_ptr<const Workspace>& workspace) {
    DenseArray array{DType(part.at("dtype"), part.at("width")), part.at("shape")};
    if (array.dtype.bytes() == 0)
        throw std::invalid_argument("elements without bytes");
    array.bytes = Blob(workspace->blobFolder() / part.at("digest").get<std::string>(),
                       elementCount(array.shape) * array.dtype.bytes(), workspace);
    if (const std::string digest = part.value("undefined", ""); !digest.empty())
        array.undefinedBits = Blob(workspace->blobFolder() / digest, array.bytes.size(), workspace);
    return array;
}

/// The probe of a native program sends only the first of these keys.
Capture captureOf(const json& event, const std::shared_ptr<const Workspace>& workspace) {
    Capture capture{.name = event.at("name"),
                    .role = roleOf(event),
                    .at = placeOf(event),
                    .value = valueOf(event.at("value"), workspace),
                    .repeatsEarlier = event.at("repeats"),
                    .device = event.at("value").at("device"),
                    .storage = event.at("storage"),
                    .block = event.value("block", std::uint64_t{0}),
                    .title = event.value("title", ""),
                    .isNumber = event.value("is_number", false)};
    if (const json rank = event.value("rank", json()); !rank.is_null())
        capture.rank = rank.get<int>();
    if (const json labels = event.value("labels", json()); !labels.is_null()) {
        const json& rows = labels.at("rows");
        capture.labels = {labels.at("column"), rows.is_null() ? std::nullopt : std::optional(arrayOf(rows, workspace))};
    }
    return capture;
}

/// To a run, or to a worker's record.
void addAnswer(const json& event, const std::shared_ptr<const Workspace>& workspace, auto& run) {
    const std::string name = event.at("name");
    // `Run::add` may have marked the name with primes.
    const auto capture = std::find_if(run.captures.rbegin(), run.captures.rend(), [&](const Capture& each) {
        return each.name.starts_with(name) && each.name.find_first_not_of('\'', name.size()) == std::string::npos;
    });
    if (capture == run.captures.rend())
        return run.omissions.push_back({"the expected answer of " + name, Role::Probed, "the value was not captured"});
    const auto given = [&](const char* key) {
        const json& numbers = event.at("tolerance");
        return numbers.contains(key) ? std::optional(numbers.at(key).get<double>()) : std::nullopt;
    };
    const TensorValue answer = valueOf(event.at("value"), workspace);
    const GivenTolerance tolerance{given("rtol"), given("atol")};
    capture->expected = {answer, tolerance.completedFor(capture->value.dtype(), answer.dtype())};
}

void addUse(const json& event, Run& run) {
    const auto* const cause = std::ranges::find(allCauses, event.at("cause").get<std::string>(),
                                                [](Cause each) { return wordsFor(each).name; });
    if (cause == allCauses.end())
        throw std::invalid_argument("an unknown cause");
    UseReport report{event.at("what")};
    for (const json& frame : event.at("stack"))
        report.pythonStack.push_back({.function = frame.at(0),
                                      .file = std::filesystem::path(frame.at(1).get<std::string>()).lexically_normal(),
                                      .line = frame.at(2),
                                      .inUserCode = frame.at(3)});
    const std::uint64_t site = event.at("site");
    if (std::vector<std::uint64_t>& sites = run.uses[*cause]; run.useReports.try_emplace(site, report).second)
        sites.insert(std::ranges::upper_bound(sites, site), site);
}

Deviation deviationOf(const json& event) {
    const json& distance = event.at("distance");
    return {event.at("name"),
            placeOf(event),
            event.at("backward"),
            DType(event.at("dtype"), event.at("width")),
            distance.is_null() ? HUGE_VAL : distance.get<double>(),
            event.at("largest"),
            event.at("scale"),
            event.at("unrepeatable"),
            event.at("device")};
}

void addDevice(const json& event, Run& run) {
    static const std::map<std::string, Reach> reaches{
        {"unshown", Reach::Unshown}, {"empty tensors", Reach::EmptyTensors}, {"everything", Reach::Everything}};
    const Reach reach = reaches.at(event.at("reach"));
    Reach& least = run.devices.try_emplace(event.at("name"), reach).first->second;
    least = std::min(least, reach);
}

Miscompilation miscompilationOf(const json& event) {
    return {event.at("stage"),    event.at("what"),      placeOf(event),    event.at("name"),
            event.at("is_users"), event.at("is_latent"), event.at("script")};
}

void addSighting(const std::string& what, CompileReport& report) {
    static const std::map<std::string, bool CompileReport::*> fields{
        {"rounding", &CompileReport::rounds},
        {"random", &CompileReport::drawsRandomNumbers},
        {"unwritten", &CompileReport::readsUnwrittenMemory}};
    report.*fields.at(what) = true;
}

Outcome outcomeOf(const json& event) {
    static const std::map<std::string, Outcome::Kind> kinds{
        {"finished", Outcome::Kind::Finished}, {"raised", Outcome::Kind::Raised}, {"exited", Outcome::Kind::Exited}};
    return {kinds.at(event.at("kind")), event.at("what"), event.at("message"), placeOf(event)};
}

void endTest(const json& event, Run& run, Milestones& milestones) {
    run.tests[event.at("name")] = {event.at("outcome"), event.at("message"), placeOf(event),
                                   event.value("ended_process", false)};
    milestones.runningTest.clear();
}

void apply(const json& event, const std::shared_ptr<const Workspace>& workspace, Run& run, Milestones& milestones) {
    const std::string kind = event.at("event");
    if (kind == "capture")
        run.add(captureOf(event, workspace));
    else if (kind == "answer")
        addAnswer(event, workspace, run);
    else if (kind == "use")
        addUse(event, run);
    else if (kind == "deviation")
        run.deviations.push_back(deviationOf(event));
    else if (kind == "miscompilation")
        run.compiled.faults[event.at("number")] = miscompilationOf(event);
    else if (kind == "compiled sighting")
        addSighting(event.at("what"), run.compiled);
    else if (kind == "compiled unchecked")
        run.compiled.obstacles.insert(event.at("why").get<std::string>());
    else if (kind == "compilation switched off")
        run.compiled.wasSwitchedOff = true;
    else if (kind == "tag seen")
        run.heap.tagsSeen.push_back(event.at("tag"));
    else if (kind == "source file")
        run.heap.sourceFiles[event.at("number")] = event.at("file");
    else if (kind == "output call")
        run.heap.outputCalls.push_back({event.at("name"),
                                        {event.at("at").at(0), event.at("at").at(1)},
                                        event.at("masked"),
                                        event.at("contiguous")});
    else if (kind == "block call")
        run.heap.blockCalls.push_back({event.at("name"), event.at("masked")});
    else if (kind == "test begun")
        milestones.runningTest = event.at("name");
    else if (kind == "test ended")
        endTest(event, run, milestones);
    else if (kind == "omission")
        run.omissions.push_back({event.at("name"), roleOf(event), event.at("reason")});
    else if (kind == "warning")
        run.warnings.push_back(event.at("text"));
    else if (kind == "note")
        run.notes.push_back(quote(event.at("text")));
    else if (kind == "library")
        run.libraries[event.at("name")] = event.at("version");
    else if (kind == "fact")
        run.facts[event.at("name")] = event.at("text");
    else if (kind == "cpu level")
        run.obeysCpuLevel = event.at("is_obeyed").get<bool>();
    else if (kind == "unvaried pool")
        run.unvariedPools.insert(event.at("library").get<std::string>());
    else if (kind == "canary")
        run.canaries[event.at("allocator")] = event.at("shows_fill");
    else if (kind == "device")
        addDevice(event, run);
    else if (kind == "unpoisoned pool")
        run.unpoisonedPools.insert(event.at("library").get<std::string>());
    else if (kind == "standard input read")
        run.readStandardInput = true;
    else if (kind == "started")
        run.processIds.insert(run.processId = event.at("process"));
    else if (kind == "process")
        run.processIds.insert(event.at("process").get<int>());
    else if (kind == "written by import")
        milestones.writtenByImports.emplace(event.at("path"), event.at("checksum"));
    else if (kind == "ended")
        milestones.ended = outcomeOf(event);
    else if (kind == "leftovers captured")
        milestones.leftoversCaptured = true;
    else
        throw std::invalid_argument("an unknown event");
}

/// Keeps aside what must be put in order. False for any other event.
bool applyToWorker(const json& event, const std::shared_ptr<const Workspace>& workspace, WorkerRecord& worker) {
    const std::string kind = event.at("event");
    if (kind == "capture") {
        worker.captures.push_back(captureOf(event, workspace));
        worker.hashes.push_back(std::hash<std::string>()(event.at("value").dump()));
    } else if (kind == "answer") {
        addAnswer(event, workspace, worker);
    } else if (kind == "omission") {
        worker.omissions.push_back({event.at("name"), roleOf(event), event.at("reason")});
    } else {
        return false;
    }
    return true;
}

/// What new blocks should hold, if that shows whether an allocator is ours.
std::optional<int> canaryOf(const Conditions& conditions) {
    const Fill fresh = conditions.fills().fresh;
    const bool shows = fresh != Fill::Zero && heap::isOneByte(fresh) && !conditions.instruments.selection;
    return shows ? std::optional(static_cast<int>(fresh)) : std::nullopt;
}

json encoded(const heap::Selection& selection) {
    return {selection.sites.first, selection.sites.last};
}

json encoded(const StepWatch& watch) {
    constexpr std::array names{"timeline", "tags", "recording", "audit"};
    json mended = json::array();
    for (const SourceLine& at : watch.mendedLines)
        mended.push_back(json::array({at.file, at.line}));
    constexpr std::array phases{"forward", "backward", "optimizer"};
    json wanted = json::array();
    for (const WantedStep& step : watch.wanted)
        wanted.push_back({{"name", step.name},
                          {"line", step.line},
                          {"module", step.module},
                          {"phase", phases.at(static_cast<std::size_t>(step.phase))},
                          {"turn", step.turn},
                          {"most_elements", step.mostElements}});
    return {{"of", names.at(static_cast<std::size_t>(watch.of))},
            {"keeps_values", watch.keepsValues},
            {"stop_at", watch.stopAt ? json(*watch.stopAt) : json()},
            {"finds_non_finite", watch.findsNonFinite},
            {"mended_lines", mended},
            {"wanted", wanted},
            {"ends_after_wanted", watch.endsAfterWanted}};
}

json encoded(const VariedUses& varied) {
    return {{"cause", wordsFor(varied.cause).name}, {"level", varied.level}};
}

json encoded(const OutputWatch& watch) {
    return {{"clear_at", json::array({watch.clearAt.file, watch.clearAt.line})}};
}

json encoded(CompileCheck check) {
    constexpr std::array names{"", "graphs", "cut-out", "calls"};
    return check == CompileCheck::None ? json() : json(names.at(static_cast<std::size_t>(check)));
}

json encoded(const Cut& cut) {
    return {{"output_lines", cut.outputLines}, {"error_lines", cut.errorLines}, {"captures", cut.captures}};
}

} // namespace

TensorValue valueOf(const json& description, const std::shared_ptr<const Workspace>& workspace) {
    TensorValue value{description.at("shape"), description.at("layout"), arrayOf(description.at("values"), workspace)};
    for (const auto& [name, part] : description.at("parts").items())
        value.parts[name] = arrayOf(part, workspace);
    return value;
}

std::string encodeForAgent(const Conditions& conditions) {
    const auto orNull = [](const auto& part) { return part ? encoded(*part) : json(); };
    const Instruments& instruments = conditions.instruments;
    const std::optional<int> canary = canaryOf(conditions);
    json levels;
    for (const Cause cause : allCauses)
        if (wordsFor(cause).isFactor())
            levels[std::string(wordsFor(cause).name)] = conditions.levels[cause];
    return json{
        {"is_pinned", conditions.process != Process::Natural}, {"levels", levels},
        {"canary", canary ? json(*canary) : json()},           {"takes_turns", instruments.takesTurns},
        {"selected_sites", orNull(instruments.selection)},     {"step_watch", orNull(instruments.stepWatch)},
        {"output_watch", orNull(instruments.outputWatch)},     {"cut", orNull(instruments.cut)},
        {"varied_uses", orNull(instruments.variedUses)},       {"compile_check", encoded(instruments.compileCheck)}}
        .dump();
}

std::string encodeForProbe(const Conditions& conditions) {
    return fmt::format("{} {}", conditions.seed(), canaryOf(conditions).value_or(-1));
}

Milestones readEvents(std::istream& events, const std::shared_ptr<const Workspace>& workspace, Run& run) {
    Milestones milestones;
    std::map<Lineage, WorkerRecord> workers;
    for (std::string line; std::getline(events, line) && !events.eof();) {
        try {
            const json event = json::parse(utf8::replace_invalid(line, U'?'));
            if (!event.contains("lineage") ||
                !applyToWorker(event, workspace, workers[event.at("lineage").get<Lineage>()]))
                apply(event, workspace, run, milestones);
        } catch (const std::exception& damage) {
            // The agent shares its heap with a scenario that may write anywhere.
            run.omissions.push_back({"a damaged record", Role::Probed, damage.what()});
        }
    }
    addWorkersCaptures(std::move(workers), run);
    return milestones;
}

} // namespace sleuth
