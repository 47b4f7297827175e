#include "core/analysis/seeds.h"

#include "core/analysis/origins/first_non_finite.h"
#include "core/analysis/verdict.h"
#include "core/tensor/non_finite.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace sleuth {
namespace {

/// What all of so many seeds hold is taken as meant, such as a mask's -inf.
constexpr std::uint32_t leastSeedsRun = 4;
constexpr std::size_t mostSeedsNamed = 5;

bool showsNonFinite(std::string_view line) {
    return std::ranges::any_of(wordsOf(line), [](std::string_view word) {
        word.remove_prefix(word.starts_with('-') || word.starts_with('+') ? 1 : 0);
        return word == "nan" || word == "inf" || word == "NaN" || word == "Infinity";
    });
}

/// The NaN and inf of one run.
struct Sighting {
    explicit Sighting(RunPtr sighted) : run(std::move(sighted)) {
        for (const std::string* text : {&run->standardOutput, &run->standardError, &run->writtenText}) {
            std::istringstream stream(*text);
            for (std::string line; std::getline(stream, line);)
                if (showsNonFinite(line))
                    lines.push_back(line);
        }
        const auto isResult = [](const Capture& capture) { return capture.role != Role::Leftover; };
        // A run that gave up, or that prints a NaN, may have left the cause of it in a variable.
        const bool countsLeftovers =
            !run->outcome.finished() || !lines.empty() || std::ranges::none_of(run->captures, isResult);
        for (const Capture& capture : run->captures)
            if (!capture.repeatsEarlier && (countsLeftovers || isResult(capture)))
                if (NonFiniteElements found = findNonFinite(capture.value);
                    !found.nan.empty() || !found.infinite.empty())
                    captures[capture.name] = std::move(found);
    }

    RunPtr run;
    std::map<std::string, NonFiniteElements> captures;
    std::vector<std::string> lines;
};

/// Leaves only what counts: every NaN in a tensor, and the inf and the lines that some seed is free of.
void dropWhatIsMeant(std::vector<Sighting>& sightings, std::vector<std::string>& notes) {
    std::map<std::string, bool> isMeant;
    for (Sighting& sighting : sightings) {
        for (auto& [name, found] : sighting.captures) {
            const auto holdsInfinity = [&name = name](const Sighting& other) {
                const Capture* capture = other.run->find(name);
                return !capture || !findNonFinite(capture->value).infinite.empty();
            };
            if (!found.infinite.empty() && !isMeant.contains(name)) {
                const auto hasIt = [&name = name](const Sighting& other) { return other.run->find(name) != nullptr; };
                isMeant[name] = std::ranges::all_of(sightings, holdsInfinity) &&
                                std::ranges::count_if(sightings, hasIt) >= leastSeedsRun;
                if (isMeant[name] && notes.empty())
                    notes.push_back(fmt::format("`{}` holds inf under every seed, which is taken as meant.", name));
            }
            if (!found.infinite.empty() && isMeant[name])
                found.infinite = {};
        }
        std::erase_if(sighting.captures,
                      [](const auto& entry) { return entry.second.nan.empty() && entry.second.infinite.empty(); });
    }
    const auto lineCount = [](const Sighting& sighting) { return sighting.lines.size(); };
    const std::vector<std::string> fewest = std::ranges::min_element(sightings, {}, lineCount)->lines;
    if (!fewest.empty())
        notes.push_back(fmt::format("Every seed prints a line such as `{}`, so text counts only where there are more.",
                                    fewest[0].substr(0, 100)));
    for (Sighting& sighting : sightings) {
        if (sighting.lines.size() == fewest.size())
            sighting.lines.clear();
        std::erase_if(sighting.lines, [&](const std::string& line) { return std::ranges::count(fewest, line) > 0; });
    }
}

bool fails(const Sighting& sighting) {
    return !sighting.captures.empty() || !sighting.lines.empty();
}

std::string describe(const SeedEvidence& evidence) {
    const std::vector<std::uint32_t>& failing = evidence.sweep.failing;
    std::string text =
        evidence.sweep.tried == 1
            ? fmt::format("NaN or inf under seed {}", failing[0])
            : fmt::format("NaN or inf in {} of {} seeds ({}{})", failing.size(), evidence.sweep.tried,
                          fmt::join(std::span(failing).first(std::min(failing.size(), mostSeedsNamed)), ", "),
                          failing.size() > mostSeedsNamed ? " and more" : "");
    if (evidence.origin)
        if (const auto& culprit = evidence.origin->culprit)
            text += fmt::format("; look at {}{}", describe(culprit->at),
                                culprit->op.empty() ? "" : " (" + culprit->op + ")");
    return evidence.sweep.tried == 1 ? text : fmt::format("{}; `--seed {}` replays it", text, failing[0]);
}

void addCaptureFindings(const SeedEvidence& evidence, Case& found) {
    for (const Capture& capture : evidence.example.varied->captures) {
        const auto elements = evidence.elements.find(capture.name);
        if (elements == evidence.elements.end())
            continue;
        const auto isIts = [&](const CaptureReport& report) { return report.capture.name == capture.name; };
        const auto known = std::ranges::find_if(found.captures, isIts);
        CaptureReport& report = known == found.captures.end() ? found.captures.emplace_back(capture) : *known;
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
        others.push_back({.seed = experiment.otherSeed(step)});
    SeedEvidence evidence{.sweep = {.tried = count}};
    std::vector<Sighting> sightings{Sighting(experiment.baseline())};
    for (const RunPtr& run : experiment.run(others)) {
        evidence.seedsMatter = evidence.seedsMatter || experiment.changesIn(run).any();
        sightings.emplace_back(run);
    }
    dropWhatIsMeant(sightings, evidence.notes);
    std::size_t unfinished = 0;
    for (const Sighting& sighting : std::span(sightings).first(count)) {
        if (fails(sighting))
            evidence.sweep.failing.push_back(sighting.run->conditions.seed);
        else if (!sighting.run->outcome.finished())
            ++unfinished;
    }
    if (unfinished > 0)
        evidence.notes.push_back(fmt::format(
            "Under {} of {} seeds the run did not finish, so a later NaN would not have shown.", unfinished, count));
    if (evidence.sweep.failing.empty())
        return evidence;

    const Sighting& failing = *std::ranges::find_if(sightings, fails);
    const auto healthy = std::ranges::find_if_not(sightings, fails);
    evidence.example = {(healthy == sightings.end() ? sightings[1] : *healthy).run, failing.run};
    for (const auto& [name, found] : failing.captures)
        evidence.elements[name] = found.nan | found.infinite;
    evidence.line = failing.lines.empty() ? "" : failing.lines[0];
    if (findsOrigin)
        evidence.origin = findFirstNonFinite(experiment, evidence.example, evidence.elements);
    if (findsOrigin && !evidence.origin)
        evidence.notes.emplace_back("No line of the scenario was caught making the first NaN or inf.");
    return evidence;
}

void addSeedFindings(const SeedEvidence& evidence, Case& found) {
    found.seedSweep = evidence.sweep;
    found.tested.push_back(Cause::NonFinite);
    found.notes.insert(found.notes.end(), evidence.notes.begin(), evidence.notes.end());
    bool hasFault = false;
    bool hasMemoryFault = false;
    forEachFinding(found, [&](const auto& finding) {
        hasFault |= isFault(finding);
        hasMemoryFault |= isMemoryCause(finding.cause);
    });
    const std::uint32_t tried = evidence.sweep.tried;
    if (evidence.sweep.failing.empty() && !evidence.seedsMatter) {
        const std::string doubt = "Every seed gave the same run, so the seeds tested nothing: a script's own seeding "
                                  "wins, so take it out.";
        if (hasFault || found.verdict == Verdict::Inconclusive) {
            found.notes.push_back(doubt);
        } else {
            found.verdict = Verdict::Inconclusive;
            found.reason = doubt;
        }
    } else if (evidence.sweep.failing.empty()) {
        found.notes.push_back(tried == 1 ? "This seed gave no NaN or inf."
                                         : fmt::format("None of {} seeds gave a NaN or inf.", tried));
    } else {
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
        (hasMemoryFault ? found.notes.emplace_back() : found.reason) = asSentence(describe(evidence));
    }
}

} // namespace sleuth
