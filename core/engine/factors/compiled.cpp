// Two runs cannot tell a miscompilation from rounding that later steps have magnified, or from other random numbers.
// So the proof is the agent's, which holds each compiled call against eager on equal inputs.

#include "core/engine/factors/factor.h"
#include "core/engine/factors/memory.h"
#include "core/engine/factors/rounding.h"
#include "core/engine/origins/miscompilation.h"
#include "core/engine/origins/site.h"
#include "core/model/catalogue.h"

#include <fmt/core.h>

namespace sleuth {
namespace {

std::vector<Conditions> checkedAndEager(const Experiment& experiment) {
    if (!experiment.baseline()->uses.contains(Cause::Compiled))
        return {};
    return {experiment.pinned().with({.compileCheck = CompileCheck::Graphs}), experiment.pinned().eager()};
}

class EagerComparison {
public:
    explicit EagerComparison(Experiment& experiment) : experiment_(experiment) {
        const std::vector<RunPtr> runs = experiment.once(checkedAndEager(experiment));
        graphCheck_ = runs[0];
        contrast_ = {experiment.baseline(), runs[1]};
        include(*graphCheck_);
        graphCheckIsWhole_ = seen_.obstacles.empty();
    }

    /// False if compiled and eager results could not be compared.
    bool conclude() {
        const Run& eager = *contrast_.varied;
        const bool needsCompilation = !eager.outcome.finished() && contrast_.reference->outcome.finished();
        if (!needsCompilation && changesResults(contrast_) && !hasFirmFault() &&
            changesResults({contrast_.varied, graphCheck_}))
            checkCalls();
        const bool isLeftToChance = seen_.drawsRandomNumbers && !graphCheckIsWhole_;
        if (seen_.drawsRandomNumbers && graphCheckIsWhole_)
            experiment_.note(say("compiled-draws-otherwise"));
        weighLatentFaults();
        if (!faults_.empty())
            addFaults();
        else if (needsCompilation)
            experiment_.note(say("eager-run-failed", describe(eager.outcome)));
        else if (experiment_.compare(contrast_).any())
            addWithoutFault();
        return !needsCompilation && !isLeftToChance;
    }

private:
    void include(const Run& run) {
        for (const auto& [number, fault] : run.compiled.faults)
            faults_.push_back(fault);
        seen_.rounds |= run.compiled.rounds;
        seen_.drawsRandomNumbers |= run.compiled.drawsRandomNumbers;
        seen_.readsUnwrittenMemory |= run.compiled.readsUnwrittenMemory;
        seen_.obstacles.insert(run.compiled.obstacles.begin(), run.compiled.obstacles.end());
        if (!run.outcome.finished() && !run.outcome.sameAs(contrast_.varied->outcome))
            seen_.obstacles.insert("the run that checks it " + describe(run.outcome));
    }

    void checkCalls() {
        const RunPtr run = experiment_.run(experiment_.pinned().with({.compileCheck = CompileCheck::Calls}));
        include(*run);
        if (!run->compiled.rounds && seen_.obstacles.empty())
            seen_.obstacles.insert("Dynamo or TorchScript changes a gradient, or a tensor that no call takes or gives");
    }

    [[nodiscard]] bool hasFirmFault() const { return !std::ranges::all_of(faults_, &Miscompilation::isLatent); }

    [[nodiscard]] bool changesResults(const Contrast& contrast) const {
        const RunDifference difference = experiment_.compare(contrast);
        // Text alone may be a backend's own account of its graph.
        return difference.outcome || !difference.tests.empty() || !difference.captures.empty() ||
               (difference.text && contrast.reference->captures.empty());
    }

    [[nodiscard]] bool mayBeHarmless() const {
        return seen_.drawsRandomNumbers || !changesResults(contrast_) ||
               firstVisibleChangeRounds(experiment_, contrast_);
    }

    /// They count only where nothing else explains a result that is far off.
    void weighLatentFaults() {
        const bool mayShow = !faults_.empty() && !hasFirmFault() && !mayBeHarmless();
        if (mayShow && !seen_.rounds)
            return;
        if (mayShow)
            seen_.obstacles.insert(
                fmt::format("it rounds in its own way, and at {} {}", describe(faults_[0].at), faults_[0].what));
        std::erase_if(faults_, [](const Miscompilation& fault) { return fault.isLatent; });
    }

    void addFaults() {
        if (!experiment_.compare(contrast_).any())
            return experiment_.note(say("miscompiled-unseen", originOf(faults_[0]).explanation));
        experiment_.addEffect(Cause::Compiled, contrast_);
        for (const Miscompilation& fault : faults_)
            experiment_.evidence.origins[addOrigin(experiment_.evidence, originOf(fault))].contrasts = {contrast_};
    }

    void addWithoutFault() {
        const RunDifference difference = experiment_.compare(contrast_);
        const Outcome& ending = contrast_.reference->outcome;
        if (seen_.readsUnwrittenMemory)
            return findUnwrittenMemory();
        if (difference.outcome && ending.kind == Outcome::Kind::Crashed && contrast_.varied->outcome.finished())
            return addCrash();
        if (difference.outcome || !difference.tests.empty())
            return experiment_.note(say("eager-ends-otherwise"));
        if (seen_.drawsRandomNumbers)
            return noteObstacle();
        if (!changesResults(contrast_) && !seen_.rounds)
            return experiment_.note(say("eager-prints-otherwise"));
        const bool rounds = (seen_.rounds && seen_.obstacles.empty()) || mayBeHarmless();
        if (!rounds && !seen_.obstacles.empty())
            return experiment_.evidence.obstacles.push_back(say("compiled-not-judged", *seen_.obstacles.begin()));
        noteObstacle();
        experiment_.addEffect(Cause::Compiled, contrast_);
        experiment_.evidence.factors[Cause::Compiled].rounding = rounds;
        if (!rounds)
            experiment_.note(say("no-line-is-enough", wordsFor(Cause::Compiled).name));
    }

    void noteObstacle() {
        if (!seen_.obstacles.empty())
            experiment_.note(say("compiled-partly-checked", *seen_.obstacles.begin()));
    }

    /// Nothing but compilation brings it about, unless a fill has shown whose access it is.
    void addCrash() {
        if (experiment_.evidence.strayWrites.empty() &&
            !experiment_.run(contrast_.reference->conditions)->outcome.finished())
            experiment_.addEffect(Cause::Compiled, contrast_);
    }

    /// Compiled code may find its own earlier values where eager finds new memory, so no fill need have reached it.
    void findUnwrittenMemory() {
        if (!experiment_.hasEffect(Cause::Uninitialized))
            MemorySearch(experiment_)
                .examine({contrast_.varied, experiment_.once(wholeHeap(Fill::Nan, contrast_.varied->conditions))});
    }

    Experiment& experiment_;
    RunPtr graphCheck_;
    bool graphCheckIsWhole_ = false;
    /// The baseline, and the eager run.
    Contrast contrast_;
    CompileReport seen_;
    std::vector<Miscompilation> faults_;
};

bool holdAgainstEager(Experiment& experiment) {
    if (!experiment.baseline()->uses.contains(Cause::Compiled))
        return false;
    experiment.listener.stageBegan("Holding compiled code against eager");
    return EagerComparison(experiment).conclude();
}

} // namespace

Factor compiledFactor() {
    return {
        .cause = Cause::Compiled, .ownRuns = checkedAndEager, .wasVaried = holdAgainstEager, .findsItsOrigins = true};
}

} // namespace sleuth
