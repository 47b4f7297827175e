#include "core/engine/judge/ledger.h"

#include "core/engine/judge/devices.h"
#include "core/engine/judge/notes.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void enterCaptures(const Run& baseline, Ledger& ledger) {
    std::map<Role, std::size_t> counts;
    std::set<int> processes;
    for (const Capture& capture : baseline.captures) {
        counts[capture.role] += capture.repeatsEarlier ? 0 : 1;
        processes.insert(capture.worker);
    }
    constexpr std::array nouns{"printed value", "saved value", "probed value", "module tensor", "leftover variable"};
    for (const auto& [role, count] : counts)
        if (count > 0)
            ledger.compared.push_back(
                say("compared-captures", counted(count, nouns.at(static_cast<std::size_t>(role)))));
    if (processes.size() > 1)
        ledger.compared.back() = say("compared-in-processes", ledger.compared.back(), processes.size());
}

void enterOutputs(const Evidence& evidence, Ledger& ledger) {
    const Run& baseline = *evidence.comparer.baseline();
    enterCaptures(baseline, ledger);
    if (!baseline.tests.empty()) {
        ledger.compared.push_back(say("compared-tests", counted(baseline.tests.size(), "test")));
        ledger.notCompared.push_back(say("suite-text"));
    } else {
        if (const std::size_t lines = linesOf(baseline.standardOutput).size() + linesOf(baseline.standardError).size())
            ledger.compared.push_back(say("compared-text", counted(lines, "line")));
        if (!baseline.writtenFiles.empty())
            ledger.compared.push_back(say("compared-files", counted(baseline.writtenFiles.size(), "written file")));
    }
    std::map<std::string, std::vector<std::string>> omittedByReason;
    for (const Omission& omission : baseline.omissions)
        if (auto& names = omittedByReason[omission.reason];
            names.size() > 100 || std::ranges::count(names, omission.name) == 0)
            names.push_back(omission.name);
    for (const auto& [reason, names] : omittedByReason)
        ledger.notCompared.push_back(say("omitted", someOf(names), reason));
    if (!evidence.comparer.timings().empty() &&
        (evidence.comparer.hasUnsteadyTimings() || baseline.conditions.clockLevel() == ClockLevel::Real))
        ledger.notCompared.push_back(say("unsteady-timings"));
    if (!baseline.warnings.empty())
        ledger.notCompared.push_back(say("warnings"));
}

void enterFactors(const Run& baseline, const Case& found, Ledger& ledger) {
    const auto enter = [&](Cause cause, const Message& name) {
        (found.hasTested(cause) ? ledger.varied : ledger.notVaried).push_back(name);
    };
    const auto enterIfUsed = [&](Cause cause, const Message& name) {
        if (baseline.uses.contains(cause))
            enter(cause, name);
    };
    const bool isPython = !found.environment.python.empty();
    enter(Cause::Uninitialized, say("factor-memory"));
    enter(Cause::Rng, say("factor-seeds"));
    enter(Cause::Threads, say("factor-threads"));
    enterIfUsed(Cause::Scheduling, say("factor-scheduling"));
    if (baseline.conditions.clockLevel() == ClockLevel::Real)
        ledger.notVaried.push_back(say("clock-pin-dropped"));
    else
        enterIfUsed(Cause::Clock, say("factor-clock"));
    for (const Cause cause : allCauses)
        if (const std::string_view name = wordsFor(cause).ledgerName; !name.empty())
            enterIfUsed(cause, say("factor", name));
    if (isPython)
        enter(Cause::HashSeed, say("factor-hash-seed"));
    enter(Cause::Addresses, say("factor-addresses"));
    enter(Cause::CpuFeatures, found.hasTested(Cause::CpuFeatures) ? say("factor-cpu") : say("factor-cpu-on-request"));
    for (const std::string& library : baseline.unvariedPools)
        ledger.notVaried.push_back(say("pool-threads", library));
    for (const std::string& library : baseline.unpoisonedPools)
        ledger.notVaried.push_back(say("pool-memory", library));
}

} // namespace

Ledger writeLedger(const Evidence& evidence, const Case& found) {
    Ledger ledger;
    enterOutputs(evidence, ledger);
    enterFactors(*evidence.comparer.baseline(), found, ledger);
    enterDevices(reachByDevice(*evidence.comparer.baseline(), *evidence.canaryRun), ledger);
    return ledger;
}

} // namespace sleuth
