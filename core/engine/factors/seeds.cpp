#include "core/engine/factors/seeds.h"

#include "core/engine/origins/first_non_finite.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

/// What all of so many seeds hold is taken as meant, such as a mask's -inf.
constexpr std::uint32_t leastSeedsRun = 4;
constexpr std::size_t mostSeedsNamed = 5;

std::string someOf(const std::vector<std::uint32_t>& seeds) {
    return fmt::format("{}{}", fmt::join(std::span(seeds).first(std::min(seeds.size(), mostSeedsNamed)), ", "),
                       seeds.size() > mostSeedsNamed ? " and more" : "");
}

} // namespace

SeedEvidence sweepSeeds(Experiment& experiment, std::uint32_t count, bool findsOrigin) {
    std::vector<Conditions> others;
    for (std::uint32_t step = 1; step < std::max(count, leastSeedsRun); ++step)
        others.push_back(experiment.pinned().with(Cause::Rng, experiment.pinned().seed() + step));
    std::vector<RunPtr> runs = experiment.once(others);
    runs.insert(runs.begin(), experiment.baseline());
    NonFiniteScan scan = scanForNonFinite(runs);
    std::vector<ScannedRun>& bySeed = scan.bySeed;
    const auto isInDoubt = [&] {
        return !scan.lineInDoubt.empty() && std::ranges::none_of(bySeed, &ScannedRun::fails);
    };
    if (isInDoubt() && experiment.traits.isPython && findFirstNonFinite(experiment, {runs[0]}, false).isComputed)
        for (ScannedRun& scanned : bySeed)
            scanned.line = scan.lineInDoubt;

    SeedEvidence evidence{.sweep = {.tried = count}, .notes = scan.meant};
    std::vector<std::uint32_t> unfinished;
    for (const ScannedRun& scanned : std::span(bySeed).first(count))
        if (scanned.fails() || !scanned.run->outcome.finished())
            (scanned.fails() ? evidence.sweep.failing : unfinished).push_back(scanned.run->conditions.seed());
    if (!unfinished.empty())
        evidence.doubt = say("seeds-ended-early", unfinished.size(), count, someOf(unfinished),
                             describe(runs[unfinished[0] - experiment.pinned().seed()]->outcome));
    else if (isInDoubt())
        evidence.doubt = say("seeds-print-nan", scan.lineInDoubt);
    else if (evidence.sweep.failing.empty() &&
             std::ranges::none_of(runs, [&](const RunPtr& run) { return experiment.changesIn(run).any(); }))
        evidence.doubt = say("seeds-change-nothing");
    if (evidence.sweep.failing.empty())
        return evidence;

    const ScannedRun& failing = *std::ranges::find_if(bySeed, &ScannedRun::fails);
    const auto healthy = std::ranges::find_if_not(bySeed, &ScannedRun::fails);
    evidence.example = {healthy == bySeed.end() ? runs[1] : healthy->run, failing.run};
    evidence.elements = failing.captures;
    evidence.line = failing.line;
    if (findsOrigin) {
        FirstNonFinite first = experiment.traits.isPython
                                   ? findFirstNonFinite(experiment, failing, healthy != bySeed.end())
                                   : FirstNonFinite{.whyNone = say("non-finite-maker-unseen")};
        evidence.origin = first.origin;
        if (!first.origin)
            evidence.notes.push_back(std::move(first.whyNone));
    }
    return evidence;
}

} // namespace sleuth
