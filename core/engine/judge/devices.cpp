#include "core/engine/judge/devices.h"

#include "core/engine/judge/notes.h"
#include "core/model/catalogue.h"
#include "core/model/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

/// Known even where the agent cannot watch torch allocate, and from a saved case.
std::set<std::string> devicesSeenIn(const Run& run) {
    std::set<std::string> devices;
    for (const Capture& capture : run.captures)
        devices.insert(capture.device);
    devices.erase("cpu");
    // What was computed there may have been copied back before it was captured.
    for (const char* runtime : {"cuda", "xpu"})
        if (run.libraries.contains(runtime))
            devices.insert(runtime);
    return devices;
}

std::set<std::string> devicesNamedBy(const Message& kind, const std::vector<Message>& entries) {
    std::set<std::string> devices;
    for (const Message& entry : entries)
        if (entry.code == kind.code && !entry.arguments.empty())
            devices.insert(inWords(entry.arguments[0]));
    return devices;
}

std::string listDevices(const std::set<std::string>& devices) {
    return fmt::format("{}", fmt::join(devices, " and "));
}

} // namespace

ReachByDevice reachByDevice(const Run& baseline, const Run& canaryRun) {
    ReachByDevice devices = canaryRun.devices;
    for (const auto& entry : baseline.devices)
        devices.try_emplace(entry.first, Reach::Unshown);
    for (const std::string& device : devicesSeenIn(baseline))
        devices.try_emplace(device, Reach::Unshown);
    return devices;
}

bool reachesCpuTensors(Cause cause, const Run& canaryRun) {
    const auto cpu = canaryRun.devices.find("cpu");
    return cpu == canaryRun.devices.end() ||
           cpu->second >= (cause == Cause::Uninitialized ? Reach::EmptyTensors : Reach::Everything);
}

void enterDevices(const ReachByDevice& devices, Ledger& ledger) {
    for (const auto& [device, reach] : devices) {
        if (reach == Reach::EmptyTensors) {
            ledger.varied.push_back(say("device-empty-tensors", device));
            ledger.notVaried.push_back(say("device-other-memory", device));
        } else {
            (reach == Reach::Everything ? ledger.varied : ledger.notVaried).push_back(say("device-memory", device));
        }
    }
}

void noteDevices(const ReachByDevice& devices, const Case& found, std::vector<Message>& notes) {
    std::vector<std::string> unreached;
    for (const CaptureReport& report : found.captures)
        if (const auto device = devices.find(report.capture.device);
            device != devices.end() && device->second == Reach::Unshown)
            unreached.push_back(report.capture.name);
    if (!unreached.empty())
        notes.push_back(say("on-device", someOf(unreached)));
    if (hasFinding(found, [](const auto& finding) { return finding.cause == Cause::Uninitialized; }))
        for (const auto& [device, reach] : devices)
            if (reach == Reach::EmptyTensors)
                notes.push_back(say("fill-may-be-neighbours", device));
}

Message deviceCaveat(const Case& found) {
    if (found.runs.empty())
        return {};
    const Ledger& ledger = found.ledger;
    const std::set<std::string> whollyVaried = devicesNamedBy(say("device-memory", ""), ledger.varied);
    const std::set<std::string> partlyVaried = devicesNamedBy(say("device-empty-tensors", ""), ledger.varied);
    std::set<std::string> unvaried = devicesNamedBy(say("device-memory", ""), ledger.notVaried);
    for (const std::string& device : devicesSeenIn(*found.runs.front()))
        if (!whollyVaried.contains(device) && !partlyVaried.contains(device))
            unvaried.insert(device);
    const auto pool = std::ranges::find(ledger.notVaried, say("pool-memory", "").code, &Message::code);
    return joinClauses({unvaried.empty() ? Message() : say("device-not-varied", listDevices(unvaried)),
                        partlyVaried.empty() ? Message() : say("device-partly-varied", listDevices(partlyVaried)),
                        pool == ledger.notVaried.end() ? Message() : say("was-not-varied", *pool)});
}

} // namespace sleuth
