#include "core/engine/plan/planner.h"

#include "core/engine/factors/memory_factors.h"
#include "core/engine/factors/other_factors.h"
#include "core/engine/factors/seeds.h"
#include "core/engine/judge/findings.h"
#include "core/engine/origins/search.h"
#include "core/engine/plan/frugal_plan.h"
#include "core/model/faults.h"

namespace sleuth {
namespace {

bool neverEnds(const Run& run) {
    return run.outcome.kind == Outcome::Kind::TimedOut || run.outcome.kind == Outcome::Kind::Flooded;
}

} // namespace

Planner::Planner(Lab& lab, const Request& request, ScenarioTraits traits, Listener listener)
    : lab_(lab), request_(request), traits_(traits), listener_(std::move(listener)) {}

Planner::~Planner() = default;

void Planner::run() {
    plan(Process::Forked);
}

const Evidence* Planner::evidence() const {
    return experiment_ ? &experiment_->evidence : nullptr;
}

void Planner::plan(Process process) {
    listener_.stageBegan("Poisoning the heap");
    experiment_ = std::make_unique<Experiment>(lab_, request_.timeoutSeconds,
                                               Conditions{.process = process}.with(Cause::Rng, request_.seed));
    Experiment& experiment = *experiment_;
    if (neverEnds(*experiment.baseline()) && neverEnds(*experiment.evidence.canaryRun))
        return experiment.evidence.obstacles.emplace_back("no run came to an end"), void();

    FrugalPlan frugal(experiment, {traits_.isPython, traits_.usesHashes, request_.findsOrigins});
    const bool isFrugal = !experiment.runsAreCheap() && experiment.baseline()->tests.empty() &&
                          frugal.testMemory(listener_.memoryTested) && (listener_.memoryTested(), frugal.testSeeds());
    if (!isFrugal && !testMemoryAndHashSeed()) {
        return plan(Process::Fresh);
    }
    listener_.stageBegan("Varying seeds and threads");
    if (!isFrugal || !frugal.testThreads())
        if (const std::optional<Conditions> suspicious = testSeedsAndThreads(experiment))
            testMemoryUnder(*suspicious);
    experiment.accountForEveryRun();
    return addWhatWasAskedFor();
}

/// False if forked runs cannot be trusted.
bool Planner::testMemoryAndHashSeed() {
    Experiment& experiment = *experiment_;
    listener_.stageBegan("Poisoning the heap");
    testMemoryFactors(experiment);
    listener_.memoryTested();
    Case early;
    collectFindings(experiment.evidence, early);
    if (request_.findsOrigins && hasMemoryFinding(early)) {
        listener_.stageBegan("Looking for the origin");
        findOrigins(experiment, early);
        if (!experiment.evidence.origins.empty())
            listener_.memoryTested();
    }
    if (!traits_.isPython) {
        experiment.evidence.factors[Cause::HashSeed] = {}; // A native program has none.
        return true;
    }
    // Only now, since a fresh process imports for itself, and would take a core from the memory verdict.
    listener_.stageBegan("Varying the hash seed, in a fresh process");
    return testHashSeed(experiment, experiment.start(withHashSeed(1)).get(), traits_.usesHashes);
}

void Planner::addWhatWasAskedFor() {
    Experiment& experiment = *experiment_;
    if (request_.variesCpuFeatures) {
        listener_.stageBegan("Holding the libraries to lower instruction sets");
        if (std::string obstacle = testCpuFeatures(experiment); !obstacle.empty())
            experiment.evidence.obstacles.push_back(obstacle);
    }
    if (request_.seeds > 0 || request_.seed != 0) {
        listener_.stageBegan("Looking for NaN and inf under other seeds");
        experiment.evidence.seeds = sweepSeeds(experiment, std::max(request_.seeds, 1U), request_.findsOrigins);
    }
    if (request_.showsReuse)
        experiment.start({.instruments = {.selection = heap::Selection{}, .reusesBlocks = true}}).get();
    if (request_.naturalRuns > 0)
        listener_.stageBegan("Running naturally");
    // One at a time, as at home: they use every core.
    for (int index = 0; index < request_.naturalRuns; ++index)
        experiment.evidence.naturalRuns.push_back(experiment.start({.process = Process::Natural}).get());
}

void Planner::testMemoryUnder(const Conditions& base) {
    listener_.stageBegan("Poisoning the heap under another seed and thread count");
    Experiment other(lab_, request_.timeoutSeconds, base);
    testMemoryFactors(other);
    Case found;
    collectFindings(other.evidence, found);
    if (request_.findsOrigins && hasMemoryFinding(found))
        findOrigins(other, found);
    adoptMemoryEvidence(experiment_->evidence, other.evidence);
}

} // namespace sleuth
