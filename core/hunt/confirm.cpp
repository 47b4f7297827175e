#include "core/hunt/confirm.h"

#include "core/base/files.h"
#include "core/engine/investigate.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace sleuth {
namespace {

/// These allocate for whoever calls them.
bool onlyProvides(std::string_view op) {
    constexpr std::array providers{"empty", "new_",       "resize",   "zeros",    "ones",      "full",
                                   "clone", "contiguous", "_to_copy", "to_dtype", "to_device", "reshape"};
    if (constexpr std::string_view prefix = "aten::"; op.starts_with(prefix))
        op.remove_prefix(prefix.size());
    return op == "to" || std::ranges::any_of(providers, [op](const char* start) { return op.starts_with(start); });
}

std::string memoryEffectIn(const Case& found, Cause cause) {
    for (const CaptureReport& report : found.captures)
        for (const Finding& finding : report.findings)
            if (finding.cause == cause)
                return fmt::format("In `{}`, {}.", report.capture.name, describe(finding, report.capture));
    const auto finding = std::ranges::find(found.findings, cause, &RunFinding::cause);
    return finding == found.findings.end() ? "" : describe(*finding) + ".";
}

std::string effectIn(const Case& found, const Hit& hit) {
    if (hit.kind == Hit::Kind::Memory)
        return memoryEffectIn(found, hit.cause);
    const auto expected = hit.kind == Hit::Kind::Hang ? Outcome::Kind::TimedOut : Outcome::Kind::Crashed;
    if (found.runs.empty())
        return "";
    Outcome outcome = found.runs.front()->outcome;
    if (outcome.kind == Outcome::Kind::Crashed)
        outcome.at = {}; // The script has another name here, and gets a heading.
    const bool exitedInstead = hit.kind == Hit::Kind::Crash && outcome.kind == Outcome::Kind::Exited;
    return outcome.kind == expected || exitedInstead ? fmt::format("The script {}.", describe(outcome)) : "";
}

} // namespace

std::string OriginNamer::workingOperatorIn(const nlohmann::json& stack) {
    const std::lock_guard lock(mutex_);
    const auto [entry, isNew] = known_.try_emplace(stack.dump());
    if (!isNew)
        return entry->second;
    std::vector<heap::NativeFrame> frames;
    for (const nlohmann::json& frame : stack) {
        frames.push_back({.address = frame.at(1)});
        frame.at(0).get<std::string>().copy(frames.back().module.data(), frames.back().module.size() - 1);
    }
    const std::vector<std::string> operators = operatorsIn(symbolizer_.stackOf(frames));
    const auto working = std::ranges::find_if_not(operators, onlyProvides);
    return entry->second = working == operators.end() ? "" : *working;
}

Hit OriginNamer::hitFor(const nlohmann::json& examined, const std::string& family) {
    Hit hit;
    if (!hit.setLabel(examined.value("label", "")))
        throw CannotRun("the hunter named a kind of hit that there is not");
    const std::string caller = examined.at("mode") == "backward" ? family + " (backward)" : family;
    const std::string op = workingOperatorIn(examined.at("stack"));
    const std::string argument = examined.at("argument");
    const std::string line = examined.at("line");
    if (hit.kind == Hit::Kind::Hang)
        hit.origin = caller;
    else if (hit.kind == Hit::Kind::Crash)
        hit.origin = fmt::format("{} in {}", examined.value("detail", ""), op.empty() ? caller : op);
    else if (!argument.empty())
        hit.origin = fmt::format("{} of {}", argument, caller);
    else if (op.empty() && line.empty())
        hit.origin = "a block in " + caller;
    else // Whoever allocates a block must write it. But anyone may read past its end, or too late.
        hit.origin = fmt::format("a block that {} allocates{}", op.empty() ? line : op,
                                 hit.cause == Cause::Uninitialized ? "" : ", in " + caller);
    return hit;
}

ScriptJudge::ScriptJudge(std::string python, double timeoutSeconds)
    : python_(std::move(python)), timeoutSeconds_(timeoutSeconds) {}

ScriptJudge::Judgement ScriptJudge::judge(const Hit& hit, const std::stop_token& stop) const {
    const Workspace workspace;
    Request request{.scenario = workspace.folder() / "a-hit.py",
                    .python = python_,
                    .jobs = 2,
                    .findsOrigins = false,
                    .warmServers = servers_};
    request.timeoutSeconds =
        hit.kind == Hit::Kind::Hang ? timeoutSeconds_ : std::max(timeoutSeconds_, request.timeoutSeconds);
    writeFile(request.scenario, hit.script);

    // The other factors are of no interest here, and cost a second import.
    std::stop_source enough;
    const std::stop_callback passOn(stop, [&enough] { enough.request_stop(); });
    const Case found =
        investigate(request, {.memoryVerdict = [&enough](const Case&) { enough.request_stop(); }}, enough.get_token());
    if (stop.stop_requested())
        throw Stopped();
    if (std::string effect = effectIn(found, hit); !effect.empty())
        return {true, std::move(effect)};
    const std::string how = found.runs.empty()                       ? "could not be run: " + sentenceOf(found.reason)
                            : found.runs.front()->outcome.finished() ? "does not show it"
                                                                     : describe(found.runs.front()->outcome);
    return {false, fmt::format("a fresh process confirmed it as {}, but its script {}", hit.label(), how)};
}

} // namespace sleuth
