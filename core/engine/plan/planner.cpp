#include "core/engine/plan/planner.h"

#include "core/engine/factors/moat_notes.h"
#include "core/engine/factors/seeds.h"
#include "core/engine/factors/steady_non_finite.h"
#include "core/engine/origins/crash.h"
#include "core/engine/origins/other_causes.h"
#include "core/engine/plan/proof.h"
#include "core/engine/plan/split.h"
#include "core/engine/plan/stop.h"
#include "core/model/catalogue.h"

namespace sleuth {
namespace {

/// Every fill has a blind spot: a finite one vanishes times zero, a comparison swallows a NaN, and only ordinary
/// values pass a test of range.
constexpr std::array fillsByRound{Fill::Nan, Fill::Large, Fill::LargeNegative, Fill::NearOne, Fill::Ones};
/// After this round the evidence on memory is shown. Later ones may still add to it.
constexpr int lastRoundOfMemory = 1;
constexpr int roundsInTurn = static_cast<int>(fillsByRound.size());

bool neverEnds(const Run& run) {
    return run.outcome.kind == Outcome::Kind::TimedOut || run.outcome.kind == Outcome::Kind::Flooded;
}

/// It depends on nothing that the other runs show, so it can import while the fork server does. Its fill reaches what
/// libraries allocate as they are imported, and being ordinary, and the same in every block, it hides no other effect.
std::optional<Conditions> firstFreshRun(const Conditions& pinned, ScenarioTraits traits) {
    if (!traits.isPython || pinned.process != Process::Forked)
        return std::nullopt;
    return withLevel(wholeHeap(Fill::FloatsBelowOne, pinned), hashSeedFactor(), 1);
}

/// What the rounds have tried so far.
struct Tried {
    std::set<Fill> fills;
    std::map<Cause, std::size_t> levels;
};

class Rounds {
public:
    explicit Rounds(Experiment& experiment) : experiment_(experiment), memory_(experiment) {}

    void runAll() {
        for (const Factor& factor : factors_)
            if (factor.ownRuns)
                std::ranges::copy(factor.ownRuns(experiment_), std::back_inserter(experiment_.expectedInAnyCase));
        if (freshRun_)
            experiment_.expectedInAnyCase.push_back(*freshRun_);
        expectRoundsFrom(0);
        for (const Factor& factor : factors_)
            if (factor.examineFirst)
                factor.examineFirst(experiment_);
        for (int number = 0; number < roundsInTurn; ++number) {
            expectRoundsFrom(number);
            if (number == roundsInTurn - 1)
                tryFreshRun();
            if (const std::optional<Round> round = begin(number))
                play({*round});
            if (number == lastRoundOfMemory)
                memory_.reportIfClean();
        }
        // What is left needs fresh processes, which can import side by side.
        std::vector<Round> rest;
        while (std::optional<Round> round = begin(roundsInTurn + static_cast<int>(rest.size())))
            rest.push_back(std::move(*round));
        play(rest);
        confirmBaseline(experiment_);
        accountForEveryRun(experiment_);
        noteMoats(experiment_);
        for (const Factor& factor : factors_)
            if (!factor.wasVaried || factor.wasVaried(experiment_))
                experiment_.evidence.factors.try_emplace(factor.cause);
    }

private:
    /// Nothing if it would try neither a new fill nor a level that needs a round.
    std::optional<Round> plan(int number, Tried& tried) const {
        const Fill fill = number < roundsInTurn ? fillsByRound.at(static_cast<std::size_t>(number)) : Fill::Nan;
        Round round{.conditions = experiment_.poison.addedTo(experiment_.pinned(), fill),
                    .stage = memory_.hasTriedEveryFill() || tried.fills.contains(fill) ? "" : "Poisoning the heap"};
        for (const Factor& factor : factors_) {
            const std::vector<Level> levels = factor.levels ? factor.levels(experiment_) : std::vector<Level>();
            const std::size_t count = tried.levels[factor.cause];
            if (number < factor.firstRound || count >= levels.size() ||
                (factor.stage.empty() && number >= roundsInTurn))
                continue;
            round.conditions = withLevel(round.conditions, factor, levels[count]);
            round.varied.push_back(factor);
            if (!factor.stage.empty())
                round.stage = factor.stage;
            if (experiment_.hasEffect(factor.cause) ||
                (count == 0 && !factor.movesWithOthers && (!factor.stage.empty() || number <= lastRoundOfMemory)))
                round.likely.push_back(factor);
        }
        if (round.stage.empty())
            return std::nullopt;
        tried.fills.insert(fill);
        for (const Factor& factor : round.varied)
            ++tried.levels[factor.cause];
        return round;
    }

    std::optional<Round> begin(int number) {
        std::optional<Round> round = plan(number, tried_);
        if (round)
            experiment_.listener.stageBegan(std::string(round->stage));
        return round;
    }

    /// As they will be if nothing more is found.
    void expectRoundsFrom(int first) {
        Tried tried = tried_;
        tried.levels[Cause::HashSeed] += freshRun_ ? 1 : 0;
        std::vector<Conditions> ahead;
        for (int number = first;; ++number) {
            const std::optional<Round> round = plan(number, tried);
            if (round)
                ahead.push_back(round->conditions);
            else if (number >= roundsInTurn)
                break;
        }
        // Where poison has changed something, the rounds will be others.
        if (first == 0 && experiment_.changesIn(experiment_.evidence.canaryRun).any())
            return experiment_.expect({}, static_cast<int>(ahead.size()));
        experiment_.expect(ahead);
    }

    /// It stands for the first hash seed, unless it differs from a forked run with the same fill.
    void tryFreshRun() {
        const std::optional<Conditions> conditions = std::exchange(freshRun_, std::nullopt);
        if (!conditions)
            return;
        const bool isClean = experiment_.poison.isHarmless && !experiment_.poison.sparing;
        const RunPtr forked = isClean ? experiment_.baseline()
                                      : experiment_.once(wholeHeap(conditions->fills().fresh, experiment_.pinned()));
        // Garbage that ends the script early would hide what the hash seed does.
        if (!forked->outcome.sameAs(experiment_.baseline()->outcome))
            return static_cast<void>(std::erase(experiment_.expectedInAnyCase, *conditions));
        const Factor hashSeed = hashSeedFactor();
        experiment_.listener.stageBegan(std::string(hashSeed.stage));
        const RunPtr fresh = experiment_.once(*conditions);
        if (isClean)
            split(experiment_, memory_, {*conditions, {hashSeed}, {hashSeed}}, fresh);
        if (isClean || experiment_.agree(forked, fresh))
            ++tried_.levels[Cause::HashSeed];
    }

    void play(const std::vector<Round>& rounds) {
        std::vector<Conditions> all(rounds.size());
        std::ranges::transform(rounds, all.begin(), &Round::conditions);
        const std::vector<RunPtr> runs = experiment_.once(all);
        for (std::size_t index = 0; index < rounds.size(); ++index) {
            split(experiment_, memory_, rounds[index], runs[index]);
            for (int count = 1; count < experiment_.budget.runsForARace && mayHideARace(rounds[index]); ++count)
                split(experiment_, memory_, rounds[index], experiment_.run(all[index]));
        }
    }

    [[nodiscard]] bool mayHideARace(const Round& round) const {
        return round.conditions.process == Process::Forked &&
               std::ranges::any_of(round.varied, [this](const Factor& factor) {
                   return factor.mayRace && !experiment_.hasEffect(factor.cause);
               });
    }

    Experiment& experiment_;
    MemorySearch memory_;
    const std::vector<Factor> factors_ = allFactors();
    Tried tried_;
    /// Until it has been looked at.
    std::optional<Conditions> freshRun_ = firstFreshRun(experiment_.pinned(), experiment_.traits);
};

void addWhatWasAskedFor(Experiment& experiment) {
    const Request& request = experiment.request;
    if (request.seeds > 0 || request.seed != 0) {
        experiment.listener.stageBegan("Looking for NaN and inf under other seeds");
        experiment.evidence.seeds = sweepSeeds(experiment, std::max(request.seeds, 1U), request.findsOrigins);
    } else {
        experiment.evidence.nonFinite = examineNonFinite(experiment);
    }
    if (request.findsOrigins)
        findOriginsOfOtherCauses(experiment);
    if (request.showsReuse)
        experiment.run(experiment.pinned().with({.selection = heap::Selection{}, .reusesBlocks = true}));
    if (request.naturalRuns > 0)
        experiment.listener.stageBegan("Running naturally");
    // One at a time, as at home: they use every core.
    for (int index = 0; index < request.naturalRuns; ++index)
        experiment.evidence.naturalRuns.push_back(experiment.run(Conditions{.process = Process::Natural}));
    if (request.naturalRuns > 1)
        experiment.showTimings();
}

} // namespace

void Planner::startAhead() {
    if (const auto fresh = firstFreshRun(Conditions().with(Cause::Rng, request_.seed), traits_))
        lab_.expect({{*fresh, request_.timeoutSeconds}});
}

void Planner::run() {
    // Neither is thrown again once it has been heeded.
    for (Conditions pinned;;) {
        try {
            return runUnder(pinned);
        } catch (const ForkingMisleads&) {
            pinned.process = Process::Fresh;
        } catch (const PinnedClockBreaks&) {
            pinned = pinned.with(Cause::Clock, ClockLevel::Real);
        } catch (const Stopped&) {
            if (experiment_) {
                lab_.adoptFinished();
                accountForStop(*experiment_);
            }
            throw;
        }
    }
}

void Planner::runUnder(const Conditions& pinned) {
    listener_.stageBegan("Poisoning the heap");
    experiment_ = std::make_unique<Experiment>(lab_, request_, traits_, listener_, pinned);
    experiment_->checkPinnedClock();
    experiment_->evidence.crash = crashOf(*experiment_->baseline());
    if (neverEnds(*experiment_->baseline()) && neverEnds(*experiment_->evidence.canaryRun)) {
        experiment_->evidence.obstacles.push_back(say("no-run-ended"));
        return;
    }
    Rounds(*experiment_).runAll();
    experiment_->expect({});
    addWhatWasAskedFor(*experiment_);
}

} // namespace sleuth
