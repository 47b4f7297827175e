#include "core/engine/origins/search.h"

#include "core/engine/origins/site.h"
#include "core/engine/plan/proof.h"
#include "core/guest/heap/plan.h"
#include "core/model/catalogue.h"

#include <cstring>
#include <span>

namespace sleuth {
namespace {

/// For each cause. Whoever has more should mend these first.
constexpr std::size_t mostOrigins = std::tuple_size_v<decltype(heap::Selection::spared)>;

/// How many lines a text has up to and with the first that holds `line`; 0 if none does.
std::uint64_t linesThrough(std::string_view text, const std::string& line) {
    const std::size_t at = line.empty() ? std::string::npos : text.find(line);
    return at == std::string::npos ? 0 : 1 + static_cast<std::uint64_t>(std::ranges::count(text.substr(0, at), '\n'));
}

std::optional<Cut> cutAtFirst(const RunDifference& changes, const Run& baseline, const Run& poisoned) {
    Cut cut;
    const auto first = std::ranges::find_if(baseline.captures, [&](const Capture& capture) {
        const auto change = changes.captures.find(capture.name);
        return !capture.takenAtEnd() && change != changes.captures.end() && change->second.any();
    });
    if (first != baseline.captures.end())
        cut.captures = 1 + static_cast<std::uint64_t>(first - baseline.captures.begin());
    if (const auto& text = changes.text; text && !changes.isInWrittenFile) {
        const auto linesIn = [&](const std::string Run::*stream) {
            return std::max(linesThrough(baseline.*stream, text->reference),
                            linesThrough(poisoned.*stream, text->varied));
        };
        cut.outputLines = linesIn(&Run::standardOutput);
        cut.errorLines = cut.outputLines == 0 ? linesIn(&Run::standardError) : 0;
    }
    return cut == Cut{} ? std::nullopt : std::optional(cut);
}

std::uint64_t weightOf(const RunDifference& changes) {
    std::uint64_t elements = 0;
    for (const auto& [name, change] : changes.captures)
        elements += change.elements.count();
    return elements;
}

/// The first that came out of an operator, or else lies in one of the subjects.
std::optional<std::uint32_t> firstTagIn(const Run& tagged, const Subjects& subjects) {
    if (!tagged.heap.tagsSeen.empty())
        return tagged.heap.tagsSeen[0];
    for (const Capture& capture : tagged.captures) {
        if (!subjects.contains({Subject::Kind::Capture, capture.name}))
            continue;
        const Bytes bytes = capture.value.values.bytes.read();
        std::uint32_t word = 0;
        for (std::size_t offset = 0; offset + sizeof word <= bytes.view.size(); offset += sizeof word) {
            std::memcpy(&word, &bytes.view[offset], sizeof word);
            if (const std::uint32_t tag = (word & INT32_MAX) - heap::tagBase; tag < heap::tagCount)
                return tag;
        }
    }
    return std::nullopt;
}

} // namespace

SiteSearch::SiteSearch(Experiment& experiment, RunPtr reference, Cause cause)
    : experiment_(experiment), reference_(std::move(reference)), cause_(cause),
      sparing_(spares() ? experiment.poison.sparing.value_or(heap::Selection{}) : heap::Selection{}) {}

RunDifference SiteSearch::resultsChangedIn(const RunPtr& run) const {
    RunDifference changes = experiment_.compare({reference_, run});
    Subjects results = resultsAmong(changes.subjects(), *reference_);
    if (const auto factor = experiment_.evidence.factors.find(cause_); factor != experiment_.evidence.factors.end())
        std::erase_if(results, [&](const Subject& subject) { return factor->second.unconfirmed.contains(subject); });
    changes.keepOnly(results);
    return changes;
}

Suspect SiteSearch::suspectFor(const RunPtr& run) const {
    const RunDifference changes = resultsChangedIn(run);
    // Only the run's own process can end it, and a worker's captures come after all of its own.
    const bool hasWorkers = !reference_->captures.empty() && reference_->captures.back().worker != 0;
    const bool canCut = spares() && experiment_.traits.isPython && reference_->tests.empty() && !hasWorkers &&
                        !experiment_.evidence.comparer.linesChangePlaces();
    return {.experiment = experiment_,
            .reference = reference_,
            .cause = cause_,
            .level = run->conditions.levels[cause_],
            .subjects = resultsFirst(changes.subjects(), *reference_),
            .selection = run->conditions.instruments.selection.value_or(heap::Selection{}),
            .cut = canCut ? cutAtFirst(changes, *reference_, *run) : std::nullopt};
}

Conditions SiteSearch::aloneAt(std::uint64_t site, const RunPtr& varied) const {
    return reference_->conditions.with(cause_, varied->conditions.levels[cause_])
        .with({.selection = heap::Selection{.sites = {site, site}}});
}

bool SiteSearch::followsWithoutHarm() {
    const Contrast followed{reference_,
                            experiment_.once(reference_->conditions.with({.selection = heap::Selection{}}))};
    if (!experiment_.compare(followed).any())
        return true;
    experiment_.learnNoise(followed);
    if (experiment_.compare(followed).any())
        experiment_.repeatBaselineUpTo(2 * experiment_.budget.runsForAFault); // It may as well be a flake.
    return !experiment_.compare(followed).any();
}

std::optional<std::uint64_t> SiteSearch::taggedSite(const RunPtr& rest) const {
    if (!spares())
        return std::nullopt;
    const Suspect suspect = suspectFor(rest);
    Conditions conditions = suspect.conditions().with(cause_, Fill::Tagged);
    conditions.instruments.stepWatch = {StepWatch::Of::Tags};
    const RunPtr tagged = experiment_.once(conditions);
    const auto site = tagged->heap.siteByTag.find(firstTagIn(*tagged, suspect.subjects).value_or(heap::tagCount));
    return site == tagged->heap.siteByTag.end() ? std::nullopt : std::optional(site->second);
}

/// The last of the fewest sites, from the first on, that change something together. One run for each halving.
std::optional<std::uint64_t> SiteSearch::firstGuiltySite(const RunPtr& rest) const {
    Suspect suspect = suspectFor(rest);
    const RunPtr all = experiment_.once(rest->conditions.with({.selection = suspect.selection}));
    std::vector<std::uint64_t> sites = all->heap.sites;
    std::erase_if(sites, [&](std::uint64_t site) { return !suspect.selection.sites.contains(site); });
    if (sites.empty())
        return std::nullopt;
    return *std::partition_point(sites.begin(), sites.end() - 1, [&](std::uint64_t site) {
        suspect.selection.sites.last = site;
        return !suspect.changesIn(suspect.run()).any();
    });
}

std::optional<Origin> SiteSearch::originOf(const RunPtr& alone) {
    Suspect line = suspectFor(alone);
    std::optional<Origin> origin = examineSite(line, alone, symbolizer_);
    if (origin || !line.cut)
        return origin;
    line.cut.reset(); // It may have fallen on a timing.
    return examineSite(line, alone, symbolizer_);
}

/// A run that is not narrowed to a site is the plainer example, where it shows the same.
void SiteSearch::addEffectOf(const RunPtr& alone, const RunPtr& varied) {
    experiment_.addEffect(cause_, {reference_, experiment_.compare({alone, varied}).any() ? alone : varied});
}

bool SiteSearch::accuse(std::uint64_t site, const RunPtr& alone, const RunPtr& varied) {
    if (!resultsChangedIn(alone).any())
        return false;
    Evidence& evidence = experiment_.evidence;
    const Contrast contrast{reference_, alone};
    addEffectOf(alone, varied);
    evidence.factors[cause_].repeats.push_back(contrast);
    explained_.include(experiment_.compare(contrast));

    if (!guilty_.contains(site)) {
        if (spares())
            sparing_.spared.at(sparing_.sparedCount++) = site;
        std::optional<Origin> origin = originOf(alone);
        guilty_[site] = origin ? std::optional(addOrigin(evidence, std::move(*origin))) : std::nullopt;
    }
    if (const std::optional<std::size_t> place = guilty_.at(site))
        evidence.origins[*place].contrasts.push_back(contrast);
    return true;
}

RunPtr SiteSearch::peel(const RunPtr& varied, bool mayHalve) {
    for (const auto& [site, origin] : guilty_)
        accuse(site, experiment_.once(aloneAt(site, varied)), varied);
    if (isExhausted_ && explained_.covers(resultsChangedIn(varied)))
        return nullptr;
    heap::Selection left = sparing_;
    RunPtr rest = left.sparedCount > 0 ? experiment_.once(varied->conditions.with({.selection = left})) : varied;
    for (std::size_t count = left.sparedCount; resultsChangedIn(rest).any(); ++count) {
        if (count == mostOrigins) {
            if (hasOrigins())
                experiment_.note(say("origins-cut", mostOrigins, wordsFor(cause_).name));
            return rest;
        }
        std::optional<std::uint64_t> site = taggedSite(rest);
        if (site && mayHalve && !resultsChangedIn(experiment_.once(aloneAt(*site, varied))).any())
            site.reset();
        if (!site && mayHalve)
            site = firstGuiltySite(rest);
        if (!site)
            return rest;
        if (spares())
            left.spared.at(left.sparedCount++) = *site;
        else
            left.sites.first = *site + 1;
        const auto runs = experiment_.once({aloneAt(*site, varied), varied->conditions.with({.selection = left})});
        // If the rest is as the reference is, neither noise nor the following of lines has changed anything.
        if (experiment_.compare({reference_, runs[1]}).any() && !followsWithoutHarm())
            return rest;
        if (!mayHalve && !hasOrigins() && resultsChangedIn(runs[0]).any()) {
            addEffectOf(runs[0], varied);
            experiment_.listener.memoryTested();
        }
        experiment_.listener.stageBegan("Looking for the origin");
        const bool isConfirmed = accuse(*site, runs[0], varied);
        if (!isConfirmed && !mayHalve)
            return rest;
        hasUnconfirmed_ |= !isConfirmed;
        rest = runs[1];
    }
    isExhausted_ = true;
    return rest;
}

bool SiteSearch::explainsByTags(const RunPtr& poisoned) {
    if (!resultsChangedIn(poisoned).any())
        return false;
    const std::size_t known = guilty_.size();
    const RunPtr rest = peel(poisoned, false);
    if (guilty_.size() > known)
        experiment_.listener.memoryTested();
    const RunDifference changes = experiment_.compare({reference_, poisoned});
    return explained_.covers(changes) && (!rest || !experiment_.compare({reference_, rest}).any());
}

void SiteSearch::findAll() {
    std::vector<RunPtr> moved;
    for (const Contrast& contrast : experiment_.evidence.factors[cause_].contrasts)
        if (contrast.reference == reference_ && resultsChangedIn(contrast.varied).any() &&
            !(isExhausted_ && explained_.covers(resultsChangedIn(contrast.varied))))
            moved.push_back(contrast.varied);
    // A finite fill lets the distance out of bounds be measured, and random bytes may change an element by luck.
    std::ranges::stable_sort(moved, std::greater(), [this](const RunPtr& run) {
        const Fill fill = run->conditions.fillOf(cause_);
        return std::tuple(fill != Fill::Random, weightOf(resultsChangedIn(run)), !heap::isSeeded(fill),
                          fill == (cause_ == Cause::OutOfBounds ? Fill::Large : Fill::Nan));
    });
    if (!moved.empty() && !followsWithoutHarm())
        return experiment_.note(say("following-changes-run"));
    for (const RunPtr& varied : moved)
        if (!isExhausted_ || !explained_.covers(resultsChangedIn(varied)))
            peel(varied, true);
    confirm(experiment_, cause_);

    const auto stillMatters = [this](const Contrast& contrast) { return resultsChangedIn(contrast.varied).any(); };
    const auto& contrasts = experiment_.evidence.factors[cause_].contrasts;
    if (std::ranges::any_of(guilty_, [](const auto& entry) { return entry.second.has_value(); }) ||
        std::ranges::none_of(contrasts, stillMatters))
        return;
    confirmBaseline(experiment_);
    if (std::ranges::any_of(contrasts, stillMatters))
        experiment_.note(say("no-line-is-enough", wordsFor(cause_).name));
}

} // namespace sleuth
