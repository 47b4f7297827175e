#include "core/compare/version_parting.h"

#include "core/base/wait.h"
#include "core/compare/first_parting.h"
#include "core/engine/memcheck/combination.h"
#include "core/engine/origins/symbols.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostResultsTraced = 3;
constexpr int mostFetchingRounds = 10;

ValueGap gapOf(const Capture& older, const Capture& newer) {
    return gapBetweenResults(older.value, newer.value, newer.isNumber);
}

/// The results that one version always gives alike. The others differ with no version's doing.
std::set<std::string> steadyResultsOf(const Case& found) {
    const memcheck::ResultFilter isResult(found);
    const auto varies = [](const Finding& finding) {
        return isFault(finding) && finding.cause != Cause::Wrong && finding.cause != Cause::NonFinite;
    };
    std::set<std::string> names;
    for (const CaptureReport& report : found.captures)
        if (isResult(report.capture) && std::ranges::none_of(report.findings, varies) &&
            std::ranges::none_of(report.noted, varies))
            names.insert(report.capture.name);
    // A timing is no finding.
    const Run& baseline = *found.runs.front();
    for (const RunPtr& run : found.runs) {
        if (run->conditions.with(Cause::Clock, baseline.conditions.clockLevel()).levels != baseline.conditions.levels ||
            run->conditions.process == Process::Natural)
            continue;
        std::erase_if(names, [&](const std::string& name) {
            return baseline.find(name) && run->find(name) && gapOf(*baseline.find(name), *run->find(name)).isFar();
        });
    }
    return names;
}

std::vector<std::string> farResults(const Case& older, const Case& newer) {
    const std::set<std::string> steadyInOlder = steadyResultsOf(older);
    const std::set<std::string> steadyInNewer = steadyResultsOf(newer);
    std::vector<std::string> names;
    for (const Capture& ours : newer.runs.front()->captures) {
        const Capture* theirs = older.runs.front()->find(ours.name);
        if (theirs && theirs->at == ours.at && steadyInOlder.contains(ours.name) && steadyInNewer.contains(ours.name) &&
            gapOf(*theirs, ours).isFar())
            names.push_back(ours.name);
    }
    return names;
}

/// Nothing for a worker's capture, or for the digest of those past the limits.
std::optional<std::uint32_t> stepOfCapture(const Run& run, const Capture& capture) {
    const std::string_view name = nameWithoutTurn(capture.name);
    auto turnsLeft = std::count_if(run.captures.data(), &capture,
                                   [&](const Capture& each) { return nameWithoutTurn(each.name) == name; });
    for (std::uint32_t step = 0; capture.worker == 0 && step < run.log.steps.size(); ++step)
        if (const StepLabel& label = run.log.labelOf(step);
            label.kind == StepLabel::Kind::Capture && label.name == name && turnsLeft-- == 0)
            return step;
    return std::nullopt;
}

/// Traces the results of two cases, and says what came of it.
class PartingTracer {
public:
    PartingTracer(const Case& older, const Case& newer, RunOnBoth runOnBoth)
        : older_(older), newer_(newer), runs_(std::move(runOnBoth)) {}

    /// Returns the explanation's end. A result with a line goes before one without.
    std::string trace(VersionParting& parting) {
        std::optional<FirstParting> best;
        std::set<std::string, std::less<>> traced;
        auto leading = parting.captures.begin();
        for (auto name = leading; name != parting.captures.end() && traced.size() < mostResultsTraced; ++name) {
            if (!traced.emplace(nameWithoutTurn(*name)).second)
                continue;
            if (const std::optional<FirstParting> first = traceResult(*name); first && (!best || first->blames())) {
                best = first;
                leading = name;
            }
            if (best && best->blames())
                break;
        }
        std::rotate(parting.captures.begin(), leading, leading + 1);
        if (!best)
            return "No line is blamed, since runs with their steps watched do not show that difference.";
        return best->blames() ? blame(*best, parting) : excuse(*best, parting);
    }

private:
    std::optional<FirstParting> traceResult(const std::string& name) {
        const Capture* theirs = runs_.runs().reference->find(name);
        const Capture* ours = runs_.runs().varied->find(name);
        if (!theirs || !ours || !gapOf(*theirs, *ours).isFar() ||
            gapOf(*older_.runs.front()->find(name), *theirs).isFar() ||
            gapOf(*newer_.runs.front()->find(name), *ours).isFar())
            return std::nullopt;
        const std::optional<std::uint32_t> step = stepOfCapture(*runs_.runs().varied, *ours);
        if (!step || runs_.pairs().inOlder[*step].step != stepOfCapture(*runs_.runs().reference, *theirs))
            return std::nullopt;
        runs_.setValues(*step, gapOf(*theirs, *ours));
        return findFirstParting(runs_, *step, ours->at, roundsLeft_);
    }

    [[nodiscard]] std::string inIteration(std::uint32_t step) const {
        const std::vector<Step>& steps = runs_.newer().steps;
        return std::ranges::any_of(steps, &Step::iteration) ? fmt::format(", in iteration {}", steps[step].iteration)
                                                            : "";
    }

    std::string blame(const FirstParting& first, VersionParting& parting) const {
        const StepLabel& label = runs_.newer().labelOf(first.step);
        const SourceLine at = label.isResult() ? runs_.runs().varied->find(parting.captures.front())->at : label.at;
        const bool draws = first.kind == FirstParting::Kind::Random;
        parting.kind = draws ? VersionParting::Kind::Random : VersionParting::Kind::Step;
        parting.step = {.at = at,
                        .source = sourceText(at),
                        .op = !first.isItsOperator       ? ""
                              : label.gradientOf.empty() ? label.name
                                                         : label.gradientOf,
                        .module = first.isItsModule ? label.module : "",
                        .phase = label.phase,
                        .iteration = runs_.newer().steps[first.step].iteration,
                        .hasEqualInputs = first.hasEqualInputs};
        const bool isNamed = first.isItsOperator || label.kind != StepLabel::Kind::Operator;
        const std::string within = isNamed                                     ? " in " + nameStep(label) + ","
                                   : label.phase == StepLabel::Phase::Backward ? " in the backward pass,"
                                                                               : "";
        std::string words =
            fmt::format("The versions part{} at {}{}{}, from {}.", within, describe(at),
                        parting.step->module.empty() ? "" : ", in `" + label.module + "`", inIteration(first.step),
                        first.hasEqualInputs ? "equal inputs" : "inputs that differ only by rounding");
        if (const ValueGap& gap = runs_.measured(first.step)->gap; gap.isRetyped())
            words += fmt::format(" Its dtype changes from {} to {}.", gap.older.name(), gap.newer.name());
        else if (draws)
            words += " That line draws random numbers, and versions may draw others from the same seed.";
        else if (!first.hasEqualInputs)
            words += " Either its meaning has changed, or it is very sensitive to rounding.";
        return words;
    }

    std::string excuse(const FirstParting& first, VersionParting& parting) const {
        if (first.kind == FirstParting::Kind::ShiftedDraws)
            return "No line is blamed: random numbers differ, because their generator was left in another state "
                   "earlier.";
        if (first.kind != FirstParting::Kind::Rounding)
            return "No line is blamed, since no step is seen to make that difference from inputs that agree.";
        parting.kind = VersionParting::Kind::Rounding;
        return fmt::format("The difference begins as rounding, and grows beyond it{}. No line is blamed.",
                           inIteration(first.step));
    }

    const Case& older_;
    const Case& newer_;
    PairedRuns runs_;
    int roundsLeft_ = mostFetchingRounds;
};

std::string sayWhatDiffers(const VersionParting& parting, const VersionTable& table) {
    const std::size_t more = parting.captures.size() - 1;
    return fmt::format("Between {} and {}, `{}` {} beyond rounding.", table.columns[parting.older].label,
                       table.columns[parting.newer].label, parting.captures.front(),
                       more == 0 ? "differs"
                                 : fmt::format("and {} more {} differ", more, more == 1 ? "result" : "results"));
}

} // namespace

std::string_view nameOf(VersionParting::Kind kind) {
    constexpr std::array names{"step", "random", "rounding", "untraced"};
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<VersionParting> findVersionPartings(const VersionTable& table, std::span<const Case> cases,
                                                const PrepareBoth& prepare) {
    std::vector<VersionParting> partings;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const auto caseIn = [&](std::size_t column) -> const Case& {
            return cases[table.rows[row].cells[column].caseIndex];
        };
        std::vector<std::size_t> columns;
        for (std::size_t column = 0; column < table.columns.size(); ++column)
            if (caseIn(column).complete && !caseIn(column).runs.empty() &&
                caseIn(column).runs.front()->outcome.finished())
                columns.push_back(column);
        for (std::size_t next = 1; next < columns.size(); ++next) {
            const Case& older = caseIn(columns[next - 1]);
            const Case& newer = caseIn(columns[next]);
            VersionParting parting{row, columns[next - 1], columns[next], farResults(older, newer)};
            if (parting.captures.empty())
                continue;
            std::string ending;
            try {
                if (RunOnBoth run = prepare(older, table.columns[parting.older], newer, table.columns[parting.newer]))
                    ending = " " + PartingTracer(older, newer, std::move(run)).trace(parting);
            } catch (const Stopped&) {
                ending = " The search for its line was stopped.";
            } catch (const std::exception& failure) {
                ending = fmt::format(" Its line could not be looked for: {}", sentenceOf(messageOf(failure)));
            }
            parting.explanation = sayWhatDiffers(parting, table) + ending;
            partings.push_back(std::move(parting));
        }
    }
    return partings;
}

} // namespace sleuth
