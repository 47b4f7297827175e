#include "tests/planning/simulation.h"

#include "core/base/wait.h"
#include "core/engine/plan/planner.h"
#include "core/guest/heap/pattern.h"
#include "core/guest/heap/plan.h"
#include "tests/units/tensors.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>

namespace sleuth {
namespace {

std::uint64_t siteOf(int line) {
    return std::uint64_t{1} << 32 | static_cast<std::uint64_t>(line);
}

void insertSorted(std::vector<std::uint64_t>& sites, std::uint64_t site) {
    if (!std::ranges::binary_search(sites, site))
        sites.insert(std::ranges::upper_bound(sites, site), site);
}

class SimulatedRunner : public Runner {
public:
    SimulatedRunner(double seconds, Script script, double realSeconds = 0)
        : seconds_(seconds), realSeconds_(realSeconds), script_(std::move(script)) {}

    Run run(int number, const Conditions& conditions, double, const std::stop_token& stop) override {
        if (realSeconds_ > 0)
            waitForAny({}, stop, realSeconds_);
        Run run;
        run.number = number;
        run.conditions = conditions;
        run.seconds = seconds_;
        run.processIds = {4000 + number};
        run.processId = 4000 + number;
        run.canaries["malloc"] = true;
        if (conditions.instruments.selection)
            run.heap.sourceFiles[1] = "repro.py";
        Machine machine(run);
        run.uses[Cause::Addresses] = {0};
        script_(machine);
        return run;
    }

private:
    double seconds_;
    double realSeconds_;
    Script script_;
};

std::string summarize(const std::string& subject, const auto& finding, const std::string& elements) {
    const bool hasLine = finding.origin && finding.origin->allocated.at.known();
    return fmt::format("{} {}{}{}{}", subject, wordsFor(finding.cause).name, elements,
                       finding.rounding ? " rounding" : "",
                       hasLine ? fmt::format(" line {}", finding.origin->allocated.at.line) : "");
}

} // namespace

bool Machine::isSelected(int line, heap::Moment moment) {
    const auto& selection = conditions.instruments.selection;
    if (!selection || !selection->sites.contains(siteOf(line)))
        return !selection;
    if (selection->recordsStacks)
        run_.heap.stacks.try_emplace(moment,
                                     RawStacks{{}, fmt::format("  File \"repro.py\", line {} in <module>\n", line)});
    return true;
}

float Machine::memoryOf(Cause cause, int line) {
    if (!isSelected(line, heap::Moment::Allocated))
        return 0;
    if (const auto& selection = conditions.instruments.selection) {
        insertSorted(run_.heap.sites, siteOf(line));
        run_.heap.siteByTag[static_cast<std::uint32_t>(line)] = siteOf(line);
        run_.heap.selectedBlocks.push_back({siteOf(line), 0, 4});
        if (cause == Cause::Uninitialized && std::ranges::count(selection->spared, siteOf(line)) > 0)
            return 0;
    }
    const Fill fill = conditions.fillOf(cause);
    if (fill == Fill::Tagged)
        return std::bit_cast<float>(heap::tagBase + static_cast<std::uint32_t>(line));
    return fill == Fill::Random ? 0.25F + static_cast<float>(line) / 1000
                                : std::bit_cast<float>(static_cast<std::uint32_t>(heap::patternOf(fill, 4, 0)[0]));
}

Level Machine::use(Cause cause, int line) {
    insertSorted(run_.uses[cause], conditions.instruments.selection ? siteOf(line) : 0);
    const auto& varied = conditions.instruments.variedUses;
    return varied && varied->cause == cause && isSelected(line, heap::Moment::Used) ? varied->level
                                                                                    : conditions.levels[cause];
}

double Machine::time(int line) {
    constexpr double start = 1.8e9;
    const auto level = static_cast<ClockLevel>(use(Cause::Clock, line));
    run_.clock.start = static_cast<std::int64_t>(start);
    ++run_.clock.readings[static_cast<std::size_t>(line)];
    ++readings_;
    const double jumped = start + readings_ * conditions.instruments.jumpingClock * (factors::clockJumpSeconds + 0.37);
    switch (level) {
    case ClockLevel::Earlier:
        return jumped + readings_ / 512.0 + factors::dateShiftSeconds;
    case ClockLevel::Nudged:
        return jumped + readings_ / 512.0 + factors::dateShiftSeconds + 0.37 + readings_ * readings_ % 7 * 1e-6;
    case ClockLevel::Faster:
        return jumped + readings_ * 0.0737;
    case ClockLevel::Real:
        return jumped + run_.number + readings_ * 0.001 * (1 + run_.number / 50.0);
    default:
        return jumped + readings_ / 512.0;
    }
}

float Machine::drawWithSeed(double seed) {
    run_.clock.seeds[0] += std::hash<double>()(seed);
    return static_cast<float>(std::hash<double>()(seed) % 1000) / 1000;
}

Machine::Scheduling Machine::startThread() {
    use(Cause::Scheduling, 0);
    return conditions.instruments.takesTurns           ? Scheduling::InTurns
           : conditions.levels[Cause::Scheduling] != 0 ? Scheduling::Delayed
                                                       : Scheduling::Free;
}

void Machine::useDevice(const std::string& device, Reach reach) {
    run_.devices[device] = conditions.fills().fresh == Fill::Nan ? reach : Reach::Unshown;
}

float Machine::kernel(const std::string& device, int line, float error) {
    const auto& watch = conditions.instruments.stepWatch;
    if (!watch || watch->of == StepWatch::Of::Timeline || watch->of == StepWatch::Of::Tags)
        return 1 + error * static_cast<float>(processId * 7 % 11);
    if (watch->of == StepWatch::Of::Audit)
        run_.deviations.push_back(
            {"aten::index_add_", {"repro.py", line}, false, floats({1}).dtype(), error, 1, 1, false, device});
    return 1;
}

bool Machine::callCompiled(const CompileReport& report) {
    run_.uses[Cause::Compiled] = {0};
    if (conditions.instruments.compileCheck == CompileCheck::Graphs)
        run_.compiled = report;
    return conditions.runsCompiledCode();
}

void Machine::writeOutside(int line) {
    memoryOf(Cause::OutOfBounds, line);
    if (isSelected(line, heap::Moment::Allocated))
        run_.heap.strayWrites.push_back({{conditions.instruments.selection ? siteOf(line) : 0, 0, 4}, 4, false});
}

void Machine::touchMoat(int line, bool writes) {
    memoryOf(Cause::OutOfBounds, line);
    if (!isSelected(line, heap::Moment::Allocated))
        return;
    const heap::SeenBlock block{conditions.instruments.selection ? siteOf(line) : 0, 0, 4};
    run_.heap.farAccesses.push_back({block, 80004, 77824, block.site});
    if (writes)
        run_.heap.strayWrites.push_back({.block = block, .offset = 80004, .inMoat = true});
}

bool Machine::hasEnded() const {
    const Cut cut = conditions.instruments.cut.value_or(Cut{});
    const auto lines = static_cast<std::uint64_t>(std::ranges::count(run_.standardOutput, '\n'));
    return !run_.outcome.finished() || (cut.captures > 0 && run_.captures.size() >= cut.captures) ||
           (cut.outputLines > 0 && lines >= cut.outputLines);
}

void Machine::print(const std::string& name, const std::vector<float>& values) {
    if (!hasEnded())
        run_.add({.name = name, .role = Role::Printed, .value = floats(values)});
}

void Machine::leave(const std::string& name, const std::vector<float>& values) {
    if (!hasEnded())
        run_.add({.name = name, .role = Role::Leftover, .value = floats(values)});
}

void Machine::say(const std::string& line) {
    if (!hasEnded())
        run_.standardOutput += line + "\n";
}

void Machine::raise(int line) {
    if (!hasEnded())
        run_.outcome = {Outcome::Kind::Raised, "AssertionError", "", {"repro.py", line}};
}

Case simulate(double seconds, const Script& script, Request request) {
    SimulatedRunner runner(seconds, script);
    request.jobs = 1; // The scripts draw from one generator.
    return investigate(runner, {.isPython = true}, request);
}

Case simulateOnCores(int cores, double seconds, const Script& script, const Observer& observer,
                     const std::stop_token& stop) {
    SimulatedRunner runner(slow, script, seconds);
    return investigate(runner, {.isPython = true}, {.jobs = cores}, observer, stop);
}

Case simulateUntil(int runs, const Script& script) {
    std::stop_source stop;
    SimulatedRunner runner(slow, [&](Machine& machine) {
        script(machine);
        if (--runs == 0)
            stop.request_stop();
    });
    return investigate(runner, {.isPython = true}, {.jobs = 1}, {}, stop.get_token());
}

std::vector<std::string> findingsOf(const Case& found) {
    std::vector<std::string> all;
    for (const CaptureReport& report : found.captures) {
        for (const Finding& finding : report.findings) {
            std::string elements;
            for (const auto range : finding.elements.ranges())
                for (std::uint64_t index = range.begin; index < range.end; ++index)
                    elements += fmt::format("{}{}", elements.empty() ? "" : " ", index);
            all.push_back(summarize(report.capture.name, finding, " [" + elements + "]"));
        }
    }
    for (const RunFinding& finding : found.findings)
        all.push_back(summarize(finding.in == RunFinding::In::Text   ? "text"
                                : finding.in == RunFinding::In::Heap ? "heap"
                                                                     : "outcome",
                                finding, ""));
    std::ranges::sort(all);
    return all;
}

void expectFindings(const Script& script, const std::vector<std::string>& expected, const Request& request) {
    for (const double seconds : {quick, slow}) {
        const Case found = simulate(seconds, script, request);
        EXPECT_THAT(findingsOf(found), testing::UnorderedElementsAreArray(expected)) << seconds << " s a run";
        EXPECT_EQ(found.verdict, expected.empty() ? Verdict::Stable : Verdict::Diverges) << seconds << " s a run";
    }
}

} // namespace sleuth
