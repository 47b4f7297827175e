#include "core/engine/origins/search.h"

#include "core/engine/origins/culprit.h"
#include "core/engine/origins/shortcut.h"
#include "core/engine/origins/site.h"

#include <fmt/core.h>

namespace sleuth {
namespace {

/// For each cause. Whoever has more should mend these first.
constexpr std::size_t mostOrigins = 8;

struct Guilty {
    std::uint64_t site;
    Fill fill;
    std::vector<Contrast> contrasts;
};

std::uint64_t weightOf(const RunDifference& changes) {
    std::uint64_t elements = 0;
    for (const auto& [name, change] : changes.captures)
        elements += change.elements.count();
    return elements;
}

/// The lines whose blocks are each enough to change something.
class SiteSearch {
public:
    explicit SiteSearch(Suspect everything) : everything_(std::move(everything)) {}

    std::vector<Guilty> guilty;
    bool stoppedAtLimit = false;

    /// `hints` are sites of new blocks that are tried before any halving.
    void search(const std::vector<Contrast>& factorContrasts, const std::vector<std::uint64_t>& hints) {
        std::vector<std::pair<Fill, RunDifference>> byFill;
        for (const Contrast& contrast : factorContrasts) {
            if (contrast.reference == everything_.experiment.baseline())
                byFill.emplace_back(contrast.varied->conditions.fillOf(everything_.cause),
                                    everything_.changesBetween(contrast.reference, contrast.varied));
        }
        // A finite fill lets the distance out of bounds be measured, and random bytes may change an element by luck.
        std::ranges::stable_sort(byFill, std::greater(), [&](const auto& entry) {
            return std::tuple(entry.first != Fill::Random, weightOf(entry.second),
                              entry.first == (everything_.cause == Cause::OutOfBounds ? Fill::Large : Fill::Nan));
        });
        for (const auto& [fill, changes] : byFill) {
            everything_.fill = fill;
            for (Guilty& known : guilty)
                if (!explained_.covers(changes))
                    accuse(known.site, among({&known.site, 1}).run());
            if (explained_.covers(changes) || stoppedAtLimit)
                continue;
            if (guilty.empty() && !hints.empty() && isTheOnlyOne(hints[0]) && explained_.covers(changes))
                continue;
            const RunPtr all = everything_.run();
            std::vector<std::uint64_t> sites = all->heap.sites;
            if (!sites.empty())
                narrow(sites, all);
        }
    }

private:
    [[nodiscard]] Suspect among(std::span<const std::uint64_t> sites) const {
        Suspect some = everything_;
        some.selection.sites = {sites.front(), sites.back()};
        return some;
    }

    bool isTheOnlyOne(std::uint64_t site) {
        Suspect others = everything_;
        others.selection = {.spared = {site}, .sparedCount = 1};
        const auto runs = everything_.experiment.run({among({&site, 1}).conditions(), others.conditions()});
        accuse(site, runs[0]);
        return !everything_.changesIn(runs[1]).any();
    }

    void narrow(std::span<const std::uint64_t> sites, const RunPtr& poisoned) {
        if (!everything_.changesIn(poisoned).any() || stoppedAtLimit)
            return;
        if (sites.size() == 1)
            return accuse(sites[0], poisoned);
        const std::array halves{sites.first(sites.size() / 2), sites.subspan(sites.size() / 2)};
        const auto runs = everything_.experiment.run({among(halves[0]).conditions(), among(halves[1]).conditions()});
        narrow(halves[0], runs[0]);
        narrow(halves[1], runs[1]);
    }

    void accuse(std::uint64_t site, const RunPtr& poisoned) {
        const RunDifference changes = everything_.changesIn(poisoned);
        if (!changes.any())
            return;
        auto known = std::ranges::find(guilty, site, &Guilty::site);
        if (known == guilty.end()) {
            stoppedAtLimit = guilty.size() == mostOrigins;
            if (stoppedAtLimit)
                return;
            known = guilty.insert(known, {site, everything_.fill});
        }
        known->contrasts.push_back({everything_.reference, poisoned});
        explained_.include(changes);
    }

    Suspect everything_;
    RunDifference explained_;
};

Subjects subjectsOf(const Case& found, Cause cause) {
    Subjects subjects;
    for (const CaptureReport& report : found.captures)
        if (std::ranges::count(report.findings, cause, &Finding::cause) > 0)
            subjects.insert({Subject::Kind::Capture, report.capture.name});
    for (const RunFinding& finding : found.findings)
        if (finding.cause == cause && finding.in != RunFinding::In::Heap)
            subjects.insert(subjectOf(finding));
    return subjects;
}

} // namespace

void findOrigins(Experiment& experiment, const Case& found) {
    Evidence& evidence = experiment.evidence;
    Symbolizer symbolizer;
    std::vector<Conditions> followed{{.instruments = {.selection = heap::Selection{}}}};
    if (!subjectsOf(found, Cause::Uninitialized).empty())
        followed.push_back(followed[0].with(Cause::Uninitialized, Fill::Tagged));
    const std::vector<RunPtr> first = experiment.run(followed);
    const RunPtr& reference = first[0];
    if (experiment.changesIn(reference).any()) {
        evidence.originNotes.emplace_back(
            "No origin was looked for: the scenario behaves differently when its lines are followed.");
        return;
    }
    TrailFinder trails(experiment);
    for (const Cause cause : memoryCauses) {
        const Suspect everything{experiment, reference, cause, Fill::Nan, subjectsOf(found, cause)};
        if (everything.subjects.empty())
            continue;
        SiteSearch sites(everything);
        sites.search(evidence.factors.at(cause).contrasts, cause == Cause::Uninitialized
                                                               ? hintsIn(*first[1], everything.subjects)
                                                               : std::vector<std::uint64_t>());
        const std::size_t known = evidence.origins.size();
        for (const Guilty& guilty : sites.guilty) {
            const RunPtr& wholeSite = guilty.contrasts[0].varied;
            Suspect line = everything;
            line.fill = guilty.fill;
            line.selection.sites = {guilty.site, guilty.site};
            line.subjects = resultsFirst(everything.changesIn(wholeSite).subjects(), *reference);
            if (std::optional<Origin> origin = examineSite(line, wholeSite, symbolizer, trails))
                addOrigin(evidence, std::move(*origin), guilty.contrasts);
        }
        if (sites.stoppedAtLimit)
            evidence.originNotes.push_back(
                fmt::format("Only the first {} origins of `{}` were looked for.", mostOrigins, wordsFor(cause).name));
        else if (evidence.origins.size() == known)
            evidence.originNotes.push_back(
                fmt::format("No origin of `{}` was confirmed: no one line's memory is enough to change the result.",
                            wordsFor(cause).name));
    }
    examineStrayWrites(experiment, symbolizer);
}

} // namespace sleuth
