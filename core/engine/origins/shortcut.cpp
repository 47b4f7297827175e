#include "core/engine/origins/shortcut.h"

#include "core/engine/origins/site.h"
#include "core/guest/heap/plan.h"

#include <cstring>

namespace sleuth {
namespace {

/// A wrong hint costs a whole run.
constexpr std::size_t mostHintsTried = 2;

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
    if (const auto& text = changes.text; text && !text->inWrittenFile) {
        const auto linesIn = [&](const std::string Run::*stream) {
            return std::max(linesThrough(baseline.*stream, text->reference),
                            linesThrough(poisoned.*stream, text->varied));
        };
        cut.outputLines = linesIn(&Run::standardOutput);
        cut.errorLines = cut.outputLines == 0 ? linesIn(&Run::standardError) : 0;
    }
    return cut == Cut{} ? std::nullopt : std::optional(cut);
}

/// One run for each halving, so the last site is only inferred.
std::optional<std::uint64_t> halve(Suspect suspect) {
    const RunPtr all = suspect.run();
    std::span<const std::uint64_t> sites = all->heap.sites;
    if (sites.empty() || !suspect.changesIn(all).any())
        return std::nullopt;
    while (sites.size() > 1) {
        const std::size_t half = sites.size() / 2;
        suspect.selection.sites = {sites.front(), sites[half - 1]};
        sites = suspect.changesIn(suspect.run()).any() ? sites.first(half) : sites.subspan(half);
    }
    return sites[0];
}

std::optional<UnwrittenSite> confirmSite(Suspect line, std::uint64_t site) {
    line.selection = {.sites = {site, site}};
    Conditions whole = line.conditions();
    whole.instruments.cut.reset();
    const RunPtr alone = line.experiment.start(whole).get();
    if (!line.changesBetween(line.experiment.baseline(), alone).any())
        return std::nullopt;
    Symbolizer symbolizer;
    TrailFinder trails(line.experiment);
    std::optional<Origin> origin = examineSite(line, alone, symbolizer, trails);
    if (!origin)
        return std::nullopt;
    return UnwrittenSite{site, std::move(*origin), alone};
}

} // namespace

std::vector<std::uint64_t> hintsIn(const Run& tagged, const Subjects& subjects) {
    std::vector<std::uint64_t> hints;
    const auto add = [&](std::uint32_t tag) {
        const auto site = tagged.heap.siteByTag.find(tag);
        if (site != tagged.heap.siteByTag.end() && hints.size() < mostHintsTried &&
            std::ranges::count(hints, site->second) == 0)
            hints.push_back(site->second);
    };
    std::ranges::for_each(tagged.heap.tagsSeen, add);
    for (const Capture& capture : tagged.captures) {
        if (!hints.empty() || !subjects.contains({Subject::Kind::Capture, capture.name}))
            continue;
        const Bytes bytes = capture.value.values.bytes.read();
        std::uint32_t word = 0;
        for (std::size_t offset = 0; offset + sizeof word <= bytes.view.size(); offset += sizeof word) {
            std::memcpy(&word, &bytes.view[offset], sizeof word);
            if (const std::uint32_t tag = (word & INT32_MAX) - heap::tagBase; tag < heap::tagCount)
                add(tag);
        }
    }
    return hints;
}

std::optional<UnwrittenSite> findUnwrittenSite(Experiment& experiment, const RunPtr& poisoned, bool canCut) {
    const RunDifference changes = experiment.changesIn(poisoned);
    Suspect everything{.experiment = experiment,
                       .cause = Cause::Uninitialized,
                       .fill = poisoned->conditions.fills().fresh,
                       .subjects = resultsFirst(changes.subjects(), *experiment.baseline()),
                       .selection = poisoned->conditions.instruments.selection.value_or(heap::Selection{}),
                       .cut = canCut ? cutAtFirst(changes, *experiment.baseline(), *poisoned) : std::nullopt};
    Conditions tagged = everything.conditions();
    tagged = tagged.with(Cause::Uninitialized, Fill::Tagged);
    tagged.instruments.stepWatch = {StepWatch::Of::NonFinite};
    const auto runs =
        experiment.run({{.instruments = {.selection = heap::Selection{}, .cut = everything.cut}}, tagged});
    everything.reference = runs[0];

    for (const std::uint64_t site : hintsIn(*runs[1], everything.subjects))
        if (auto found = confirmSite(everything, site))
            return found;
    const std::optional<std::uint64_t> site = halve(everything);
    return site ? confirmSite(everything, *site) : std::nullopt;
}

} // namespace sleuth
