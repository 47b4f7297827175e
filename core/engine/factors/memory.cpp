#include "core/engine/factors/memory.h"

#include "core/engine/factors/stray_writes.h"
#include "core/engine/origins/culprit.h"
#include "core/engine/origins/search.h"
#include "core/engine/origins/site.h"
#include "core/engine/plan/proof.h"

#include <span>
#include <utility>

namespace sleuth {
namespace {

constexpr std::array extremeFills{Fill::Nan, Fill::Large, Fill::LargeNegative};

/// A fill that serves many dtypes at once, and those that reach the elements which it has to leave out.
struct OrdinaryFill {
    Fill fill;
    std::array<Fill, 3> variants;
};

constexpr std::array<OrdinaryFill, 2> ordinaryFills{{
    {Fill::NearOne, {Fill::FloatsBelowOne, Fill::DoublesBelowOne, Fill::AboveOne}},
    {Fill::Ones, {Fill::Ones32, Fill::Ones16, Fill::Ones8}},
}};

constexpr std::array everyFill{Fill::Nan, Fill::Large, Fill::LargeNegative, Fill::NearOne, Fill::Ones, Fill::Random};

/// A guess, for the time that is left: the search for a line, and the rounds after it.
constexpr int runsToALine = 10;

/// Every fill against one plain run.
class FillSplit {
public:
    FillSplit(Experiment& experiment, RunPtr plain)
        : experiment_(experiment), plain_(std::move(plain)), unwritten_(experiment, plain_, Cause::Uninitialized) {}

    /// `first` is a run with the whole heap poisoned, or all of it but for known sites. False if it was only noise.
    bool examine(const RunPtr& first) {
        experiment_.expect(conditionsLike(first, everyFill), runsToALine);
        attribute(first);
        if (!changesIn(first).any() && first->heap.strayWrites.empty())
            return false;
        std::vector<RunPtr> poisoned = runsLike(first, everyFill);
        for (const auto& [fill, variants] : ordinaryFills)
            if (changesOtherElements(first, fill))
                std::ranges::copy(runsLike(first, variants), std::back_inserter(poisoned));
        for (const RunPtr& whole : poisoned)
            if (whole != first)
                attribute(whole);
        splitJointEffects();

        Evidence& evidence = experiment_.evidence;
        const bool hadStrayWrites = !evidence.strayWrites.empty();
        for (const Cause cause : memoryCauses) {
            confirm(experiment_, cause);
            pairEqualFailures(evidence.factors[cause]);
        }
        if (!hadStrayWrites)
            evidence.strayWrites = confirmStrayWrites(experiment_, plain_, poisoned);
        // The changed result is the better report of the same fault, since it has a line.
        std::erase_if(evidence.strayWrites, [this](const StrayWriteEvidence& stray) {
            return stray.isProvoked && changesAResult(stray.cause);
        });
        if (!unwritten_.hasOrigins())
            experiment_.listener.memoryTested();
        if (experiment_.request.findsOrigins)
            findOrigins(!hadStrayWrites && !evidence.strayWrites.empty());
        adjustPoison(poisoned);
        return true;
    }

private:
    [[nodiscard]] RunDifference changesIn(const RunPtr& run) const { return experiment_.compare({plain_, run}); }

    [[nodiscard]] bool changesAResult(Cause cause) const {
        return std::ranges::any_of(experiment_.evidence.factors[cause].contrasts, [this](const Contrast& contrast) {
            return !resultsAmong(experiment_.compare(contrast).subjects(), *plain_).empty();
        });
    }

    static std::vector<Conditions> conditionsLike(const RunPtr& poisoned, std::span<const Fill> fills) {
        std::vector<Conditions> all;
        all.reserve(fills.size());
        for (const Fill fill : fills)
            all.push_back(wholeHeap(fill, poisoned->conditions));
        return all;
    }

    std::vector<RunPtr> runsLike(const RunPtr& poisoned, std::span<const Fill> fills) {
        return experiment_.once(conditionsLike(poisoned, fills));
    }

    /// Whether an ordinary fill changes elements that the extreme ones leave alone.
    bool changesOtherElements(const RunPtr& poisoned, Fill ordinary) {
        RunDifference known;
        for (const RunPtr& extreme : runsLike(poisoned, extremeFills))
            known.include(changesIn(extreme));
        const RunDifference changes = changesIn(experiment_.once(wholeHeap(ordinary, poisoned->conditions)));
        return std::ranges::any_of(changes.captures, [&](const auto& entry) {
            return !(entry.second.elements - known.captures[entry.first].elements).empty();
        });
    }

    void add(Cause cause, const RunPtr& run) {
        experiment_.addEffect(cause, {plain_, run});
        explained_.include(changesIn(run));
        onlyUnwritten_ &= cause == Cause::Uninitialized || !changesIn(run).any();
    }

    void attribute(const RunPtr& whole) {
        experiment_.learnLikelyNoise({plain_, whole});
        if (!changesIn(whole).any())
            return;
        // Most often the known lines explain all that another fill does.
        if (onlyUnwritten_ && explained_.coversEachElement(changesIn(whole)))
            return experiment_.evidence.factors[Cause::Uninitialized].repeats.push_back({plain_, whole});
        // The extreme fills tell the causes apart. The others are there for further elements.
        if (std::ranges::count(extremeFills, whole->conditions.fills().fresh) == 0 &&
            explained_.coversEachElement(changesIn(whole)))
            return;
        if (onlyUnwritten_ && experiment_.request.findsOrigins && unwritten_.explainsByTags(whole))
            return explained_.include(changesIn(whole));
        experiment_.learnNoise({plain_, whole});
        if (changesIn(whole).any())
            splitByCause(whole);
    }

    void splitByCause(const RunPtr& whole) {
        const Fill fill = whole->conditions.fills().fresh;
        const auto only = [&](Cause cause) { return wholeHeap(Fill::Zero, whole->conditions).with(cause, fill); };
        const auto allBut = [&](Cause cause) { return whole->conditions.with(cause, Fill::Zero); };
        const RunPtr unwritten = experiment_.once(only(Cause::Uninitialized));
        add(Cause::Uninitialized, unwritten);
        RunDifference explained = changesIn(unwritten);
        const bool isAllOfIt = !experiment_.compare({unwritten, whole}).any();
        if (isAllOfIt)
            experiment_.evidence.factors[Cause::Uninitialized].repeats.push_back({plain_, whole});
        // New blocks explain most changes whole. The rest is still tried once: one NaN can hide another.
        const bool triesTheRest = !std::exchange(triedTheRest_, true) || !onlyUnwritten_ || !isAllOfIt;
        if (triesTheRest && (!explained.any() || changesIn(experiment_.once(allBut(Cause::Uninitialized))).any())) {
            const auto runs = experiment_.once({only(Cause::OutOfBounds), only(Cause::UseAfterFree)});
            for (const auto& [cause, run] : {std::pair{Cause::OutOfBounds, runs[0]}, {Cause::UseAfterFree, runs[1]}}) {
                add(cause, run);
                explained.include(changesIn(run));
            }
        }
        if (explained.covers(changesIn(whole)))
            return;
        if (const RunPtr repeat = experiment_.run(whole->conditions); !changesIn(repeat).covers(changesIn(whole)))
            return experiment_.evidence.unrepeatable.push_back({whole, repeat});
        jointEffects_.push_back(whole);
    }

    [[nodiscard]] bool isExplainedByOtherFills(const RunPtr& whole) const {
        RunDifference explained = explained_;
        explained.outcome = false; // A crash does not stand for the elements.
        RunDifference changes = changesIn(whole);
        const bool explainsOutcome = !std::exchange(changes.outcome, false) || explained_.outcome;
        return explainsOutcome && explained.coversEachElement(changes);
    }

    /// A product of two kinds of garbage is zero while either is. Each kind is then left out in turn. A garbage index
    /// that leads out of bounds looks the same under one fill, but does its harm alone under another.
    void splitJointEffects() {
        for (const RunPtr& whole : jointEffects_) {
            if (isExplainedByOtherFills(whole))
                continue;
            onlyUnwritten_ = false;
            for (const Cause cause : memoryCauses)
                experiment_.addEffect(cause, {experiment_.once(whole->conditions.with(cause, Fill::Zero)), whole});
        }
    }

    /// What poisoned runs left when they failed can be compared only with runs that failed at the same place.
    void pairEqualFailures(FactorEvidence& factor) const {
        std::vector<RunPtr> failed;
        for (const Contrast& contrast : factor.contrasts)
            if (contrast.reference == plain_ && !contrast.varied->outcome.sameAs(plain_->outcome))
                failed.push_back(contrast.varied);
        for (std::size_t later = 1; later < failed.size(); ++later) {
            const auto earlier = std::ranges::find_if(
                failed, [&](const RunPtr& run) { return run->outcome.sameAs(failed[later]->outcome); });
            if (*earlier != failed[later])
                factor.contrasts.push_back({*earlier, failed[later]});
        }
        factor.confirmedCount = factor.contrasts.size();
    }

    void findOrigins(bool ofStrayWrites) {
        const std::size_t known = experiment_.evidence.origins.size();
        unwritten_.findAll();
        for (const Cause cause : {Cause::OutOfBounds, Cause::UseAfterFree})
            SiteSearch(experiment_, plain_, cause).findAll();
        if (ofStrayWrites)
            examineStrayWrites(experiment_);
        if (ofStrayWrites || experiment_.evidence.origins.size() > known)
            experiment_.listener.memoryTested();
    }

    void adjustPoison(const std::vector<RunPtr>& poisoned) {
        Poison& poison = experiment_.poison;
        for (const RunPtr& whole : poisoned) {
            Subjects changed = changesIn(whole).subjects();
            const Subjects results = resultsAmong(changed, *plain_);
            poison.isHarmless &= results.empty() || (onlyUnwritten_ && unwritten_.isCuredBySparing());
            std::ranges::set_difference(changed, results, std::inserter(poison.scratch, poison.scratch.end()));
        }
        if (unwritten_.isCuredBySparing())
            poison.sparing = unwritten_.sparing();
    }

    Experiment& experiment_;
    RunPtr plain_;
    SiteSearch unwritten_;
    RunDifference explained_;
    /// Runs whose changes no one kind of memory brings about.
    std::vector<RunPtr> jointEffects_;
    bool onlyUnwritten_ = true;
    bool triedTheRest_ = false;
};

} // namespace

bool MemorySearch::hasNewStrayWrite(const Run& run) const {
    return !run.heap.strayWrites.empty() && experiment_.evidence.strayWrites.empty() &&
           run.conditions.fills() != Fills{};
}

bool MemorySearch::explainsInBaseline(const Contrast& contrast) {
    const Conditions& poisoned = contrast.varied->conditions;
    if (poisoned.fills() == Fills{})
        return false;
    const RunPtr same =
        experiment_.once(wholeHeap(poisoned.fills().fresh, experiment_.pinned()).with(poisoned.instruments));
    if (!experiment_.agree(experiment_.baseline(), same) || hasNewStrayWrite(*same))
        examine({experiment_.baseline(), same});
    return !hasNewStrayWrite(*contrast.varied) &&
           std::ranges::includes(experiment_.changesIn(same).subjects(), experiment_.compare(contrast).subjects());
}

void MemorySearch::examine(const Contrast& contrast) {
    if (contrast.varied->conditions.fills() == Fills{} || !examined_.insert(contrast.varied).second)
        return;
    experiment_.listener.stageBegan("Poisoning the heap");
    if (FillSplit(experiment_, contrast.reference).examine(contrast.varied))
        hasTriedEveryFill_ = true;
    else
        examined_.erase(contrast.varied);
}

void MemorySearch::reportIfClean() {
    for (const Cause cause : memoryCauses)
        experiment_.evidence.factors.try_emplace(cause);
    if (examined_.empty())
        experiment_.listener.memoryTested();
}

} // namespace sleuth
