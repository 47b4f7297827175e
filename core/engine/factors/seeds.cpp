#include "core/engine/factors/seeds.h"

#include "core/engine/judge/verdict.h"
#include "core/engine/origins/first_non_finite.h"
#include "core/model/faults.h"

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

std::string describe(const SeedEvidence& evidence) {
    const std::vector<std::uint32_t>& failing = evidence.sweep.failing;
    std::string text = evidence.sweep.tried == 1 ? fmt::format("NaN or inf under seed {}", failing[0])
                                                 : fmt::format("NaN or inf in {} of {} seeds ({})", failing.size(),
                                                               evidence.sweep.tried, someOf(failing));
    text += pointAt(evidence.origin);
    return evidence.sweep.tried == 1 ? text : fmt::format("{}; `--seed {}` replays it", text, failing[0]);
}

void addCaptureFindings(const SeedEvidence& evidence, Case& found) {
    for (const Capture& capture : evidence.example.varied->captures) {
        const auto elements = evidence.elements.find(capture.name);
        if (elements == evidence.elements.end())
            continue;
        const auto isIts = [&](const CaptureReport& report) { return report.capture.name == capture.name; };
        const auto known = std::ranges::find_if(found.captures, isIts);
        CaptureReport& report =
            known == found.captures.end() ? found.captures.emplace_back(CaptureReport{capture}) : *known;
        const bool sameShape = report.capture.value.shape == capture.value.shape;
        report.findings.insert(std::ranges::upper_bound(report.findings, Cause::NonFinite, {}, &Finding::cause),
                               {.cause = Cause::NonFinite,
                                .elements = sameShape ? elements->second : ElementSet(),
                                .reshaped = !sameShape,
                                .example = evidence.example,
                                .origin = evidence.origin});
    }
}

} // namespace

SeedEvidence sweepSeeds(Experiment& experiment, std::uint32_t count, bool findsOrigin) {
    std::vector<Conditions> others;
    for (std::uint32_t step = 1; step < std::max(count, leastSeedsRun); ++step)
        others.push_back(Conditions().with(Cause::Rng, experiment.otherSeed(step)));
    std::vector<RunPtr> runs = experiment.run(others);
    runs.insert(runs.begin(), experiment.baseline());
    NonFiniteScan scan = scanForNonFinite(runs);
    std::vector<ScannedRun>& bySeed = scan.bySeed;
    const auto isInDoubt = [&] {
        return !scan.lineInDoubt.empty() && std::ranges::none_of(bySeed, &ScannedRun::fails);
    };
    if (isInDoubt() && handsPythonANonFinite(experiment, runs[0]))
        for (ScannedRun& scanned : bySeed)
            scanned.line = scan.lineInDoubt;

    SeedEvidence evidence{.sweep = {.tried = count}, .notes = scan.meant};
    std::vector<std::uint32_t> unfinished;
    for (const ScannedRun& scanned : std::span(bySeed).first(count))
        if (scanned.fails() || !scanned.run->outcome.finished())
            (scanned.fails() ? evidence.sweep.failing : unfinished).push_back(scanned.run->conditions.seed());
    if (!unfinished.empty())
        evidence.doubt =
            fmt::format("Under {} of {} seeds ({}) the run ended early, so a NaN may have gone unseen: the first {}",
                        unfinished.size(), count, someOf(unfinished),
                        describe(runs[unfinished[0] - experiment.otherSeed(0)]->outcome));
    else if (isInDoubt())
        evidence.doubt = fmt::format("Every seed prints `{}`; if that is a number, print the tensor that it comes from",
                                     scan.lineInDoubt);
    else if (evidence.sweep.failing.empty() &&
             std::ranges::none_of(runs, [&](const RunPtr& run) { return experiment.changesIn(run).any(); }))
        evidence.doubt =
            "Every seed gave the same run, so the seeds tested nothing: a script's own seeding wins, so take it out";
    if (evidence.sweep.failing.empty())
        return evidence;

    const ScannedRun& failing = *std::ranges::find_if(bySeed, &ScannedRun::fails);
    const auto healthy = std::ranges::find_if_not(bySeed, &ScannedRun::fails);
    evidence.example = {healthy == bySeed.end() ? runs[1] : healthy->run, failing.run};
    evidence.elements = failing.captures;
    evidence.line = failing.line;
    if (findsOrigin) {
        FirstNonFinite first =
            findFirstNonFinite(experiment, failing, healthy == bySeed.end() ? nullptr : healthy->run);
        evidence.origin = first.origin;
        if (!first.origin)
            evidence.notes.push_back(std::move(first.whyNone));
    }
    return evidence;
}

void addSeedFindings(const SeedEvidence& evidence, Case& found) {
    found.seedSweep = evidence.sweep;
    found.notes.insert(found.notes.end(), evidence.notes.begin(), evidence.notes.end());
    const std::uint32_t tried = evidence.sweep.tried;
    const bool isClear = evidence.sweep.failing.empty();
    if (!evidence.doubt.empty()) {
        const bool decides = isClear && !hasFault(found) && found.verdict != Verdict::Inconclusive;
        (decides ? found.reason : found.notes.emplace_back()) = asSentence(evidence.doubt);
        found.verdict = decides ? Verdict::Inconclusive : found.verdict;
    }
    if (!isClear || evidence.doubt.empty())
        found.tested.push_back(Cause::NonFinite);
    if (isClear && evidence.doubt.empty()) {
        const char* other = evidence.notes.empty() ? "" : " besides";
        found.notes.push_back(tried == 1 ? fmt::format("This seed gave no NaN or inf{}.", other)
                                         : fmt::format("None of {} seeds gave a NaN or inf{}.", tried, other));
    } else if (!isClear) {
        addCaptureFindings(evidence, found);
        if (!evidence.line.empty())
            found.findings.insert(std::ranges::upper_bound(found.findings, Cause::NonFinite, {}, &RunFinding::cause),
                                  {.cause = Cause::NonFinite,
                                   .variedText = evidence.line,
                                   .example = evidence.example,
                                   .origin = evidence.origin});
        if (found.verdict == Verdict::Inconclusive)
            found.notes.push_back(found.reason);
        found.verdict = Verdict::Diverges;
        (hasMemoryFinding(found) ? found.notes.emplace_back() : found.reason) = asSentence(describe(evidence));
    }
}

} // namespace sleuth
