#include "core/replay/cut_out.h"

#include "core/base/files.h"
#include "core/base/wait.h"
#include "core/formats/mapped_file.h"
#include "core/hunt/run_hunt.h"
#include "core/launch/output.h"
#include "core/launch/runner.h"
#include "core/launch/workspace.h"
#include "core/model/groups.h"
#include "core/replay/rerun.h"

#include <algorithm>

namespace sleuth {
namespace {

/// The file holds what the user's own script has just saved, so loading it runs nothing new.
constexpr std::string_view callsOfSavedCall = R"python(
import functools, inspect, pathlib, torch

def calls(dtype):
    options = {"weights_only": False} if "weights_only" in inspect.signature(torch.load).parameters else {}
    name, arguments, keywords = torch.load(pathlib.Path(__file__).with_suffix(".pt"), **options)
    yield functools.partial(functools.reduce(getattr, name.split("."), torch.ops), *arguments, **keywords)
)python";

/// The first operator on the culprit's line through which the garbage came.
std::optional<std::uint64_t> guiltyCallOf(const Origin& origin) {
    if (!isMemoryCause(origin.cause) || !origin.culprit || origin.culprit->faultIn == FaultIn::Script)
        return std::nullopt;
    return origin.trail.steps.empty() ? std::nullopt : origin.trail.steps[0].call;
}

/// Without a step, the call that crashes: the one after the last that ended. Empty if there is no such call.
std::string savedCall(const Case& found, std::optional<std::uint64_t> step, const std::stop_token& stop) {
    const Rerun rerun(found);
    const auto runner = rerun.prepare(stop);
    const auto runUpTo = [&](std::optional<std::uint64_t> stopAt) {
        return runner->run(1, found.runs.front()->conditions.with({.stepWatch = StepWatch{.stopAt = stopAt}}),
                           rerun.request.timeoutSeconds, stop);
    };
    const Run stopped = runUpTo(step ? *step : runUpTo(std::nullopt).log.steps.size());
    const Capture* call = stopped.find("operator call");
    return call ? std::string(textOf(call->value.values.bytes.read().view)) : "";
}

/// Whether it fails its own comparison in a plain Python, with nothing of ours loaded and nothing cached.
bool failsByItself(const std::string& script, const Request& request, const std::stop_token& stop) {
    const Workspace workspace;
    const std::filesystem::path file = workspace.folder() / "cut_out.py";
    writeFile(file, script);
    const Output output = runCommand({{"env", "TMPDIR=" + workspace.folder().string(),
                                       "TORCHINDUCTOR_CACHE_DIR=" + (workspace.folder() / "cache").string(), "nice",
                                       "-n", "0", std::filesystem::absolute(request.python), file}},
                                     request.timeoutSeconds, stop);
    return output.standardError.find("\nMismatched elements: ") != std::string::npos;
}

std::string cutOutGraph(const Case& found, const Origin& origin, const std::stop_token& stop) {
    if (!origin.culprit || (origin.stage != "Inductor" && origin.stage != "AOTAutograd"))
        return "";
    const Rerun rerun(found);
    const Run run =
        rerun.prepare(stop)->run(1, found.runs.front()->conditions.with({.compileCheck = CompileCheck::CutOut}),
                                 rerun.request.timeoutSeconds, stop);
    for (const auto& [number, fault] : run.compiled.faults)
        if (fault.at.line == origin.culprit->at.line && !fault.script.empty() &&
            failsByItself(fault.script, rerun.request, stop))
            return fault.script;
    return "";
}

} // namespace

std::string cutOutCall(const Case& found, const std::stop_token& stop) {
    const std::vector<FindingGroup> groups = groupFindings(found);
    const OriginPtr origin = groups.empty() ? nullptr : groups.front().origin;
    if (origin && origin->cause == Cause::Compiled)
        return cutOutGraph(found, *origin, stop);
    const std::optional<std::uint64_t> step = origin && !found.crash ? guiltyCallOf(*origin) : std::nullopt;
    if (found.environment.python.empty() || (!step && (!found.crash || found.crash->op.empty())))
        return "";
    const std::string call = savedCall(found, step, stop);
    if (call.empty())
        return "";
    const Workspace workspace;
    const std::filesystem::path callsFile = workspace.folder() / "saved_call.py";
    writeFile(callsFile, callsOfSavedCall);
    writeFile(workspace.folder() / "saved_call.pt", call);
    const Hunt hunt = runHunt({.settings = {.callsFile = callsFile, .addsEdgeCases = false},
                               .python = found.environment.python,
                               .folder = workspace.folder() / "hunt"},
                              {}, stop)
                          .hunt;
    // A script for an operator other than torch's own would import our file.
    const auto hit = std::ranges::find_if(hunt.hits, [&](const Hit& each) {
        return each.call.op.starts_with("aten.") &&
               (found.crash || (each.kind == Hit::Kind::Memory && each.cause == origin->cause));
    });
    return hit == hunt.hits.end() ? "" : hit->script;
}

} // namespace sleuth
