#include "core/engine/plan/split.h"

#include "core/engine/plan/proof.h"

namespace sleuth {
namespace {

/// Runs from the baseline on, each with one more factor varied.
struct Path {
    std::vector<std::pair<Factor, Contrast>> steps;
    RunPtr end;
};

/// Stops at the first run that explains the joint one.
Path walk(Experiment& experiment, const std::vector<Factor>& factors, const RunPtr& joint) {
    Path path{.end = experiment.baseline()};
    for (const Factor& factor : factors) {
        if (experiment.agree(path.end, joint))
            break;
        if (factor.movesWithOthers)
            claimWhatMovesWithOthers(experiment);
        if (experiment.agree(path.end, joint))
            break;
        const Contrast step{
            path.end, experiment.once(withLevel(path.end->conditions, factor, joint->conditions.levels[factor.cause]))};
        experiment.learnLikelyNoise(step);
        path.steps.emplace_back(factor, step);
        path.end = step.varied;
    }
    return path;
}

void examineEffect(Experiment& experiment, const Factor& factor, const Contrast& step) {
    if (!experiment.compare(step).any())
        return;
    const bool isFirst = !experiment.hasEffect(factor.cause);
    FactorEvidence& evidence = experiment.evidence.factors[factor.cause];
    std::vector<Contrast> contrasts{step};
    if (factor.triesEveryLevel && isFirst) {
        std::vector<Conditions> others;
        for (const Level level : factor.levels(experiment))
            others.push_back(step.varied->conditions.with(factor.cause, level));
        for (const RunPtr& run : experiment.once(others))
            contrasts.push_back({step.reference, run});
    }
    evidence.rounding |= isFirst && factor.isRounding && evidence.repeatsExactly;
    for (const Contrast& contrast : contrasts) {
        const std::size_t known = evidence.contrasts.size();
        experiment.addEffect(factor.cause, contrast);
        if (evidence.rounding && evidence.contrasts.size() > known)
            evidence.rounding = factor.isRounding(experiment, contrast);
    }
    confirm(experiment, factor.cause, factor.mayRace);
    if (factor.movesWithOthers) {
        confirmBaseline(experiment);
        Subjects changed = experiment.compare(step).subjects();
        std::erase_if(changed, [&](const Subject& subject) { return evidence.unconfirmed.contains(subject); });
        experiment.claim(factor.cause, changed);
    }
}

/// A poisoned run differs from a plain one. If either differs from its own repeat, that is no doing of the poison.
/// Then it is a race's, or else unexplained.
bool isUnsteady(Experiment& experiment, const Round& round, const Contrast& contrast) {
    const auto racer = std::ranges::find_if(round.varied, &Factor::mayRace);
    std::vector<RunPtr> firsts{contrast.varied};
    if (racer != round.varied.end())
        firsts.push_back(contrast.reference);
    for (const RunPtr& first : firsts) {
        const RunPtr repeat = experiment.run(first->conditions);
        if (experiment.agree(first, repeat))
            continue;
        const RunDifference difference = experiment.compare({first, repeat});
        if (racer == round.varied.end() ||
            (difference.subjects() == Subjects{{Subject::Kind::Text}} && experiment.evidence.comparer.hasNoisyText())) {
            experiment.evidence.unrepeatable.push_back({first, repeat});
            return true;
        }
        experiment.evidence.factors[racer->cause].repeatsExactly = false;
        const RunPtr calm =
            experiment.once(first->conditions.with(racer->cause, experiment.pinned().levels[racer->cause]));
        for (const RunPtr& run : {first, repeat})
            experiment.addEffect(racer->cause, {calm, run});
        return true;
    }
    return false;
}

} // namespace

Conditions withLevel(const Conditions& conditions, const Factor& factor, Level level) {
    Conditions varied = conditions.with(factor.cause, level);
    if (factor.needsFreshProcess)
        varied.process = Process::Fresh;
    return varied;
}

void claimWhatMovesWithOthers(Experiment& experiment) {
    for (const Factor& factor : allFactors()) {
        std::vector<Conditions> all;
        for (const Level level : factor.movesWithOthers ? factor.levels(experiment) : std::vector<Level>())
            all.push_back(withLevel(experiment.pinned(), factor, level));
        for (const RunPtr& run : experiment.once(all)) {
            experiment.learnLikelyNoise({experiment.baseline(), run});
            examineEffect(experiment, factor, {experiment.baseline(), run});
        }
    }
}

void split(Experiment& experiment, MemorySearch& memory, const Round& round, const RunPtr& joint) {
    const Contrast whole{experiment.baseline(), joint};
    if (joint->conditions.process == experiment.pinned().process)
        experiment.learnLikelyNoise(whole);
    Path path = walk(experiment, round.likely, joint);
    if (!experiment.agree(path.end, joint) && !round.varied.empty()) {
        experiment.learnNoise(whole);
        path = walk(experiment, round.varied, joint);
    }

    const Contrast rest{path.end, joint};
    if (experiment.agree(path.end, joint) && !path.steps.empty() && experiment.compare(path.steps.back().second).any())
        experiment.evidence.factors[path.steps.back().first.cause].repeats.push_back(
            {path.steps.back().second.reference, joint});
    if (!experiment.agree(path.end, joint) || memory.hasNewStrayWrite(*joint))
        if (!memory.explainsInBaseline(rest) && !isUnsteady(experiment, round, rest))
            memory.examine(rest);
    for (const auto& [factor, step] : path.steps)
        examineEffect(experiment, factor, step);
    for (const Factor& factor : round.varied)
        confirm(experiment, factor.cause, factor.mayRace);
}

} // namespace sleuth
