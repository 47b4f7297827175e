#include "core/engine/origins/uses.h"

#include "core/engine/origins/site.h"
#include "core/engine/origins/trail.h"
#include "core/model/catalogue.h"

namespace sleuth {
namespace {

/// Site 0 is what happens before the script's first line.
constexpr heap::Interval everyUse{.first = 1};
constexpr heap::Interval noUse{.first = 1, .last = 0};
constexpr int mostUsesTried = 6;

/// Each trial is held against a run that follows the same lines and varies none, since following them moves objects.
class UseSearch {
public:
    UseSearch(Experiment& experiment, const Factor& factor, const Subjects& subjects)
        : experiment_(experiment), factor_(factor), effect_(experiment.evidence.factors.at(factor.cause).contrasts[0]),
          subjects_(subjects), telling_(resultsFirst(subjects, *effect_.reference)) {
        // Text changes for more reasons than a tensor does.
        if (telling_.begin()->kind == Subject::Kind::Capture)
            std::erase_if(telling_, [](const Subject& subject) { return subject.kind != Subject::Kind::Capture; });
    }

    /// False if no site was confirmed.
    bool run() {
        if (factor_.sites->standsIn) // Any one other order may leave the result as it is.
            return tryLevel(1) || tryLevel(2);
        bool hasFound = false;
        for (const Contrast& effect : experiment_.evidence.factors.at(factor_.cause).contrasts)
            if (effect.reference == effect_.reference && !explained_.covers(resultsChangedIn(effect)))
                hasFound |= tryLevel(effect.varied->conditions.levels[factor_.cause]);
        return hasFound;
    }

private:
    bool tryLevel(Level level) {
        const std::vector<RunPtr> runs = experiment_.once({at(noUse, pinned()), at(everyUse, level)});
        control_ = runs[0];
        const auto used = runs[1]->uses.find(factor_.cause);
        std::vector<std::uint64_t> sites = used == runs[1]->uses.end() ? std::vector<std::uint64_t>() : used->second;
        std::erase(sites, 0);
        return !sites.empty() && matters(runs[1]) && peel(sites, level, runs[1]);
    }

    [[nodiscard]] RunDifference resultsChangedIn(const Contrast& effect) const {
        RunDifference changes = experiment_.compare(effect);
        changes.keepOnly(telling_);
        return changes;
    }

    [[nodiscard]] Level pinned() const { return effect_.reference->conditions.levels[factor_.cause]; }

    [[nodiscard]] Conditions at(heap::Interval sites, Level level) const {
        return effect_.reference->conditions.with({.selection = heap::Selection{.sites = sites, .recordsStacks = true},
                                                   .variedUses = VariedUses{factor_.cause, level}});
    }

    [[nodiscard]] RunDifference changesIn(const RunPtr& trial) const {
        const Comparer& comparer = experiment_.evidence.comparer;
        return factor_.movesWithOthers ? comparer.compareWithNoise({control_, trial})
                                       : comparer.compare({control_, trial});
    }

    [[nodiscard]] bool matters(const RunPtr& trial) const {
        RunDifference changes = changesIn(trial);
        // Varying one line and not another can break a script, which proves nothing.
        if (changes.outcome && !subjects_.contains({Subject::Kind::Outcome}))
            return false;
        changes.keepOnly(telling_);
        const auto confirms = factor_.sites->confirms;
        return changes.any() && (!confirms || confirms(effect_, {control_, trial}, changes));
    }

    [[nodiscard]] bool hasRelatives(std::uint64_t site) const {
        return std::ranges::any_of(control_->useReports, [site](const auto& entry) {
            return entry.first != site && entry.first >> 32 == site >> 32;
        });
    }

    /// `rest` varies all these sites, and matters.
    bool peel(std::span<const std::uint64_t> sites, Level level, RunPtr rest) {
        bool hasFound = false;
        for (int count = 0; count < mostUsesTried; ++count) {
            const auto guilty = std::partition_point(sites.begin(), sites.end() - 1, [&](std::uint64_t last) {
                return !matters(experiment_.once(at({sites[0], last}, level)));
            });
            const RunPtr alone = sites.size() == 1 ? rest : experiment_.once(at({*guilty, *guilty}, level));
            const heap::Interval family{*guilty & ~std::uint64_t{UINT32_MAX}, *guilty | UINT32_MAX};
            const bool isInnocent =
                factor_.sites->comeInFamilies && hasRelatives(*guilty) && !matters(experiment_.once(at(family, level)));
            hasFound |= !isInnocent && matters(alone) && accuse(*guilty, alone);
            sites = {isInnocent ? std::upper_bound(guilty, sites.end(), family.last) : guilty + 1, sites.end()};
            if (sites.empty() || !matters(rest = experiment_.once(at({sites.front(), sites.back()}, level))))
                break;
        }
        return hasFound;
    }

    bool accuse(std::uint64_t site, const RunPtr& alone) {
        if (!places_.contains(site)) {
            std::optional<Origin> origin = originOf(site, alone);
            if (!origin)
                return false;
            places_[site] = addOrigin(experiment_.evidence, std::move(*origin));
        }
        OriginEvidence& evidence = experiment_.evidence.origins[places_.at(site)];
        RunDifference reach = changesIn(alone);
        reach.keepOnly(subjects_);
        explained_.include(reach);
        if (factor_.sites->standsIn)
            evidence.subjects.merge(reach.subjects());
        else
            evidence.contrasts.push_back({control_, alone});
        return true;
    }

    std::optional<Origin> originOf(std::uint64_t site, const RunPtr& alone) {
        const auto report = alone->useReports.find(site);
        const bool isReported = report != alone->useReports.end();
        const std::optional<BlockEvent> use = isReported ? std::optional(eventIn(report->second.pythonStack))
                                                         : symbolizer_.eventOf(*alone, heap::Moment::Used);
        if (!use)
            return std::nullopt;
        Origin origin{.cause = factor_.cause, .allocated = *use};
        origin.explanation = asSentence(factor_.sites->explain(use->at.known() ? describe(use->at) : "some line",
                                                               isReported ? report->second.what : ""));
        if (use->at.known())
            origin.culprit =
                Culprit{.at = use->at, .source = use->source, .hint = std::string(wordsFor(factor_.cause).advice)};
        // Unseeded numbers are no fault, and not worth two more runs.
        if (factor_.cause != Cause::Rng)
            followTrail(experiment_, control_->conditions, alone->conditions, telling_, origin);
        return origin;
    }

    Experiment& experiment_;
    const Factor& factor_;
    Contrast effect_;
    const Subjects& subjects_;
    Subjects telling_;
    RunPtr control_;
    RunDifference explained_;
    /// By guilty site, among the evidence's origins.
    std::map<std::uint64_t, std::size_t> places_;
    Symbolizer symbolizer_;
};

} // namespace

void findGuiltyUses(Experiment& experiment, const Factor& factor, const Subjects& subjects) {
    if (!UseSearch(experiment, factor, subjects).run() && factor.cause != Cause::Rng)
        experiment.note(say("no-line-is-enough", wordsFor(factor.cause).name));
}

} // namespace sleuth
