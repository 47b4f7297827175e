#include "core/launch/wire.h"

#include "core/model/scenario.h"
#include "core/tensor/default_tolerance.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <fstream>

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
    return {std::filesystem::path(event.value("file", "")).lexically_normal(), event.value("line", 0)};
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

TensorValue valueOf(const json& description, const std::shared_ptr<const Workspace>& workspace) {
    TensorValue value{description.at("shape"), description.at("layout"), arrayOf(description.at("values"), workspace)};
    for (const auto& [name, part] : description.at("parts").items())
        value.parts[name] = arrayOf(part, workspace);
    return value;
}

Capture captureOf(const json& event, const std::shared_ptr<const Workspace>& workspace) {
    return {.name = event.at("name"),
            .role = roleOf(event),
            .at = placeOf(event),
            .value = valueOf(event, workspace),
            .repeatsEarlier = event.at("repeats"),
            .device = event.at("device"),
            .storage = event.value("storage", std::uint64_t{0})};
}

void addAnswer(const json& event, const std::shared_ptr<const Workspace>& workspace, Run& run) {
    const std::string name = event.at("name");
    // `Run::add` may have marked the name with primes.
    const auto capture = std::find_if(run.captures.rbegin(), run.captures.rend(), [&](const Capture& each) {
        return each.name.starts_with(name) && each.name.find_first_not_of('\'', name.size()) == std::string::npos;
    });
    if (capture == run.captures.rend())
        return run.omissions.push_back({"the expected answer of " + name, Role::Probed, "the value was not captured"});
    const auto given = [&](const char* key) {
        return event.value(key, json()).is_null() ? std::nullopt : std::optional(event.at(key).get<double>());
    };
    const TensorValue answer = valueOf(event, workspace);
    const GivenTolerance tolerance{given("rtol"), given("atol")};
    capture->expected = {answer, tolerance.completedFor(capture->value.dtype(), answer.dtype())};
}

Step stepOf(const json& event, const std::shared_ptr<const Workspace>& workspace) {
    Step step{event.at("name"),  placeOf(event),    event.at("backward"), event.at("digest"), {},
              event.at("reads"), event.at("writes")};
    for (const json& description : event.at("values"))
        step.values.push_back(valueOf(description, workspace));
    return step;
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
            event.at("unrepeatable")};
}

Outcome outcomeOf(const json& event) {
    static const std::map<std::string, Outcome::Kind> kinds{
        {"finished", Outcome::Kind::Finished}, {"raised", Outcome::Kind::Raised}, {"exited", Outcome::Kind::Exited}};
    return {kinds.at(event.at("kind")), event.value("what", ""), event.value("message", ""), placeOf(event)};
}

void endTest(const json& event, Run& run, Milestones& milestones) {
    run.tests[event.at("name")] = {event.at("outcome"), event.at("message"), placeOf(event)};
    milestones.runningTest.clear();
}

void apply(const json& event, const std::shared_ptr<const Workspace>& workspace, Run& run, Milestones& milestones) {
    const std::string kind = event.at("event");
    if (kind == "capture")
        run.add(captureOf(event, workspace));
    else if (kind == "expected")
        addAnswer(event, workspace, run);
    else if (kind == "step")
        run.steps.push_back(stepOf(event, workspace));
    else if (kind == "deviation")
        run.deviations.push_back(deviationOf(event));
    else if (kind == "tag")
        run.heap.tagsSeen.push_back(event.at("tag"));
    else if (kind == "source")
        run.heap.sourceFiles[event.at("number")] = event.at("file");
    else if (kind == "output")
        run.heap.outputCalls.push_back(
            {event.at("name"), {event.at("file"), event.at("line")}, event.at("masked"), event.at("contiguous")});
    else if (kind == "test begun")
        milestones.runningTest = event.at("name");
    else if (kind == "test")
        endTest(event, run, milestones);
    else if (kind == "omission")
        run.omissions.push_back({event.at("name"), roleOf(event), event.at("reason")});
    else if (kind == "warning")
        run.warnings.push_back(event.at("text"));
    else if (kind == "note")
        run.notes.push_back(quote(event.at("text")));
    else if (kind == "library")
        run.libraries[event.at("name")] = event.at("version");
    else if (kind == "canary")
        run.canaries[event.at("allocator")] = event.at("shows_fill");
    else if (kind == "stdin")
        run.readStandardInput = true;
    else if (kind == "started")
        run.processId = event.at("process");
    else if (kind == "end")
        milestones.ended = outcomeOf(event);
    else if (kind == "captured")
        milestones.leftoversCaptured = true;
    else
        throw std::invalid_argument("an unknown event");
}

} // namespace

std::string encodeConditions(const Conditions& conditions) {
    const Fill fresh = conditions.fills().fresh;
    json encoded{{"pinned", conditions.process != Process::Natural},
                 {"seed", conditions.seed()},
                 {"threads", conditions.threads()},
                 {"jumping_clock", conditions.instruments.jumpingClock},
                 {"canary", nullptr},
                 {"sites", conditions.instruments.selection.has_value()},
                 {"steps", nullptr},
                 {"outputs", nullptr},
                 {"cut", nullptr},
                 {"is_held", conditions.cpuLevel() != CpuLevel::Native}};
    if (const auto& cut = conditions.instruments.cut)
        encoded["cut"] = {
            {"output_lines", cut->outputLines}, {"error_lines", cut->errorLines}, {"captures", cut->captures}};
    constexpr std::array watchNames{"operators", "assignments", "non-finite", "recording", "audit"};
    if (fresh != Fill::Zero && fresh != Fill::Random && !conditions.instruments.selection)
        encoded["canary"] = static_cast<int>(fresh);
    if (const auto& watch = conditions.instruments.stepWatch)
        encoded["steps"] = {{"of", watchNames.at(static_cast<std::size_t>(watch->of))},
                            {"keeps_values", watch->keepsValues},
                            {"stop_at", watch->stopAt ? json(*watch->stopAt) : json()}};
    if (const auto& watch = conditions.instruments.outputWatch)
        encoded["outputs"]["clear_at"] = {{"file", watch->clearAt.file}, {"line", watch->clearAt.line}};
    return encoded.dump();
}

Milestones readEvents(const std::filesystem::path& file, const std::shared_ptr<const Workspace>& workspace, Run& run) {
    Milestones milestones;
    std::ifstream events(file);
    for (std::string line; std::getline(events, line) && !events.eof();) {
        try {
            apply(json::parse(line), workspace, run, milestones);
        } catch (const std::exception& damage) {
            // The agent shares its heap with a scenario that may write anywhere.
            run.omissions.push_back({"a damaged record", Role::Probed, damage.what()});
        }
    }
    return milestones;
}

} // namespace sleuth
