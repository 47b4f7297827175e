#include "core/compare/first_parting.h"

#include "core/engine/difference/rounding.h"

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

using StepState = PairedRuns::State;
using StepList = std::vector<std::uint32_t>;

/// For each pair of runs.
constexpr std::size_t mostCloseSteps = 40;
constexpr std::size_t distantSteps = 200;
constexpr std::size_t mostRootsJudged = 8;
/// One step may magnify rounding this much, and nobody need wonder.
constexpr double plausibleGrowth = 1000;
/// Rounding tips a comparison here and there. It takes a change of meaning to tip this many, and most of a value.
constexpr std::uint64_t leastChangedElements = 8;

/// What a step was computed from, the nearest first.
struct Ancestry {
    /// The steps whose values are known or can be fetched.
    StepList inputs;
    /// Those on the way to them, of which neither holds. Each may be where the difference begins.
    StepList suspects;
};

/// Evenly spread, and again ever denser toward the last, near which the first far step is likeliest.
StepList spreadOver(StepList steps) {
    if (steps.size() <= 2 * distantSteps)
        return steps;
    std::ranges::sort(steps);
    StepList chosen;
    for (std::size_t index = 0; index < distantSteps; ++index) {
        const double share = static_cast<double>(index) / distantSteps;
        chosen.push_back(steps[index * steps.size() / distantSteps]);
        chosen.push_back(steps[steps.size() - static_cast<std::size_t>(std::pow(steps.size(), share))]);
    }
    return chosen;
}

class Walker {
public:
    /// With `followsDtypes`, a step that differs in little but its dtype is far.
    Walker(PairedRuns& runs, std::uint32_t result, const SourceLine& resultAt, bool followsDtypes)
        : runs_(runs), result_(result), resultAt_(resultAt), followsDtypes_(followsDtypes) {}

    FirstParting find(int& roundsLeft) {
        while (true) {
            std::optional<FirstParting> earliest;
            std::optional<std::uint32_t> undecided;
            for (const std::uint32_t root : roots()) {
                const std::optional<FirstParting> verdict = judge(root);
                if (!verdict && roundsLeft > 0) {
                    undecided = root;
                    break;
                }
                if (verdict && verdict->blames())
                    return *verdict;
                if (!earliest)
                    earliest = verdict.value_or(FirstParting{.step = root});
            }
            if (!undecided)
                return earliest.value_or(FirstParting{.step = result_});
            --roundsLeft;
            fetchBehind(*undecided);
        }
    }

private:
    [[nodiscard]] StepState stateOf(std::uint32_t step) const {
        const StepState state = step == StepPairs::none ? StepState::Unknown : runs_.stateOf(step);
        return followsDtypes_ && state == StepState::Near && runs_.measured(step)->gap.isRetyped() ? StepState::Far
                                                                                                   : state;
    }

    /// The sources whose difference a step may hand on. One that agrees hands on only the part that it did not write.
    [[nodiscard]] static std::span<const std::uint32_t> carriersOf(const StepLog& log, std::uint32_t step,
                                                                   StepState state) {
        const std::span<const std::uint32_t> sources = log.sourcesOf(step);
        if (state != StepState::Same && state != StepState::Near)
            return sources;
        return sources.first(log.steps[step].hasAny(Step::Partial) ? std::min<std::size_t>(sources.size(), 1) : 0);
    }

    /// The far steps behind the result that have no far step behind them: the earliest, and then those at a place's
    /// first turn, which is when a change of meaning mostly shows.
    [[nodiscard]] StepList roots() const {
        const StepLog& log = runs_.newer();
        std::vector<bool> feeds(result_ + 1);
        feeds[result_] = true;
        for (std::uint32_t step = result_ + 1; step-- > 0;)
            if (feeds[step])
                for (const std::uint32_t source : carriersOf(log, step, stateOf(step)))
                    feeds[source] = true;
        std::vector<bool> carriesFar(feeds.size());
        StepList found;
        for (std::uint32_t step = 0; step <= result_ && found.size() < mostRootsJudged; ++step) {
            if (!feeds[step])
                continue;
            const StepState state = stateOf(step);
            const bool isVictim = std::ranges::any_of(carriersOf(log, step, state),
                                                      [&](std::uint32_t source) -> bool { return carriesFar[source]; });
            carriesFar[step] = isVictim || state == StepState::Far;
            if (state == StepState::Far && !isVictim && (found.empty() || runs_.pairs().inOlder[step].isFirstTurn))
                found.push_back(step);
        }
        return found;
    }

    /// Its inputs are steps of the newer version, whichever log is walked.
    [[nodiscard]] Ancestry ancestryOf(const StepLog& log, std::uint32_t root, bool passesPending = false) const {
        Ancestry ancestry;
        std::vector<bool> seen(root);
        StepList queue{root};
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const std::uint32_t step = queue[next];
            const std::uint32_t ours = &log == &runs_.newer() ? step : runs_.pairs().inNewer[step];
            const StepState state = stateOf(ours);
            if (step != root)
                state == StepState::Unknown ? ancestry.suspects.push_back(step) : ancestry.inputs.push_back(ours);
            if (step != root && (state == StepState::Far || (state == StepState::Pending && !passesPending)))
                continue;
            for (const std::uint32_t source : carriersOf(log, step, state)) {
                if (!seen[source])
                    queue.push_back(source);
                seen[source] = true;
            }
        }
        return ancestry;
    }

    [[nodiscard]] Ancestry olderAncestryOf(std::uint32_t root) const {
        return ancestryOf(runs_.older(), runs_.pairs().inOlder[root].step);
    }

    /// The root and its nearest inputs in both versions, as far as they have not been fetched.
    [[nodiscard]] StepList missingAround(std::uint32_t root) const {
        std::set<std::uint32_t> steps{root};
        for (StepList inputs : {ancestryOf(runs_.newer(), root).inputs, olderAncestryOf(root).inputs}) {
            inputs.resize(std::min(inputs.size(), mostCloseSteps));
            steps.insert(inputs.begin(), inputs.end());
        }
        std::erase_if(steps, [this](std::uint32_t step) { return !runs_.isWorthFetching(step); });
        return {steps.begin(), steps.end()};
    }

    void fetchBehind(std::uint32_t root) {
        StepList distant = ancestryOf(runs_.newer(), root, true).inputs;
        std::erase_if(distant, [this](std::uint32_t step) { return !runs_.isWorthFetching(step); });
        runs_.fetch(missingAround(root), spreadOver(std::move(distant)));
    }

    [[nodiscard]] bool hasAny(const StepList& steps, StepState state) const {
        return std::ranges::any_of(steps, [&](std::uint32_t step) { return stateOf(step) == state; });
    }

    /// Whether the root is no further off than its inputs' rounding, or its own, accounts for.
    [[nodiscard]] bool magnifiesRounding(std::uint32_t root, const StepList& inputs) const {
        const ValueGap& gap = runs_.measured(root)->gap;
        if (gap.isRetyped())
            return false;
        double inputDistance = 0;
        double terms = 0;
        for (const std::uint32_t input : inputs) {
            if (const PairedRuns::Measured* values = runs_.measured(input);
                values && values->gap.precision.epsilon() > 0) {
                inputDistance = std::max(inputDistance, values->gap.relativeDistance());
                terms =
                    std::max({terms, values->magnitudes.largest,
                              values->magnitudes.sum / static_cast<double>(std::max<std::uint64_t>(1, gap.elements))});
            }
        }
        if (isWithinRounding(gap.precision, gap.distance, gap.largest, terms))
            return true;
        if (inputDistance == 0 || gap.isReshaped)
            return false;
        const std::uint64_t oneIn = runs_.pairs().inOlder[root].isFirstTurn ? 100 : 2;
        return gap.relativeDistance() < plausibleGrowth * inputDistance || gap.farElements * oneIn < gap.elements;
    }

    /// Whether a root whose inputs differ by rounding is off in a way that rounding seldom is.
    [[nodiscard]] bool changesMeaning(std::uint32_t root) const {
        const ValueGap& gap = runs_.measured(root)->gap;
        const bool isMostlyFar = gap.precision.epsilon() > 0 && gap.farElements >= leastChangedElements &&
                                 2 * gap.farElements >= gap.elements;
        return gap.isRetyped() || (runs_.pairs().inOlder[root].isFirstTurn && isMostlyFar);
    }

    /// After a branch that the versions take differently, one line may read other values in each.
    [[nodiscard]] static bool readAlike(StepList ours, StepList theirs) {
        std::ranges::sort(ours);
        std::ranges::sort(theirs);
        return std::ranges::includes(ours, theirs) || std::ranges::includes(theirs, ours);
    }

    /// Nothing while values are missing.
    [[nodiscard]] std::optional<FirstParting> judge(std::uint32_t root) const {
        if (!missingAround(root).empty())
            return std::nullopt;
        const Ancestry ours = ancestryOf(runs_.newer(), root);
        const Ancestry theirs = olderAncestryOf(root);
        const StepLabel& label = runs_.newer().labelOf(root);
        const auto allSuspects = [&](const auto& holds) {
            return std::ranges::all_of(ours.suspects,
                                       [&](std::uint32_t step) { return holds(runs_.newer().labelOf(step)); }) &&
                   std::ranges::all_of(theirs.suspects,
                                       [&](std::uint32_t step) { return holds(runs_.older().labelOf(step)); });
        };
        FirstParting verdict{.step = root,
                             .hasEqualInputs =
                                 !hasAny(ours.inputs, StepState::Near) && !hasAny(theirs.inputs, StepState::Near),
                             .isItsOperator = runs_.pairs().inOlder[root].isSameOperator && ours.suspects.empty() &&
                                              theirs.suspects.empty(),
                             .isItsModule = allSuspects([&](const StepLabel& each) {
                                 return (each.module + ".").starts_with(label.module + ".");
                             })};

        const auto* others = runs_.otherInputsOf(root);
        const auto generators = verdict.isItsOperator ? &OtherInputs::generators : &OtherInputs::generatorsOfStatement;
        const bool olderDraws = others && (others->first.*generators).has_value();
        const bool newerDraws = others && (others->second.*generators).has_value();
        const SourceLine& at = root == result_ ? resultAt_ : label.at;
        const auto agree = [this](const StepList& inputs) {
            return !hasAny(inputs, StepState::Pending) && !hasAny(inputs, StepState::Far);
        };
        const bool isAlone = at.known() && others && !others->first.isOpaque && !others->second.isOpaque &&
                             others->first.untraced == others->second.untraced && agree(ours.inputs) &&
                             agree(theirs.inputs) && readAlike(ours.inputs, theirs.inputs) &&
                             allSuspects([&](const StepLabel& each) { return each.at == at; });
        using enum FirstParting::Kind;
        if (olderDraws && newerDraws && others->first.*generators != others->second.*generators)
            verdict.kind = ShiftedDraws;
        else if ((isAlone || !verdict.hasEqualInputs) && magnifiesRounding(root, ours.inputs))
            verdict.kind = Rounding;
        else if (isAlone && (verdict.hasEqualInputs || changesMeaning(root) || (verdict.isItsOperator && newerDraws)))
            verdict.kind = olderDraws || newerDraws ? Random : Step;
        return verdict;
    }

    PairedRuns& runs_;
    std::uint32_t result_;
    const SourceLine& resultAt_;
    bool followsDtypes_;
};

} // namespace

FirstParting findFirstParting(PairedRuns& runs, std::uint32_t result, const SourceLine& resultAt, int& roundsLeft) {
    const FirstParting first = Walker(runs, result, resultAt, false).find(roundsLeft);
    // Another dtype may do no harm for some steps, and the step that it harms at last is its victim.
    return runs.measured(first.step)->gap.isRetyped() ? Walker(runs, result, resultAt, true).find(roundsLeft) : first;
}

} // namespace sleuth
