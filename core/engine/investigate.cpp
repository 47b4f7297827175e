#include "core/engine/investigate.h"

#include "core/base/machine.h"
#include "core/engine/answers/expected.h"
#include "core/engine/factors/memory_factors.h"
#include "core/engine/factors/other_factors.h"
#include "core/engine/factors/seeds.h"
#include "core/engine/judge/findings.h"
#include "core/engine/judge/verdict.h"
#include "core/engine/origins/search.h"
#include "core/engine/plan/frugal_plan.h"
#include "core/engine/provenance.h"
#include "core/launch/find_scenario.h"
#include "core/launch/output.h"
#include "core/launch/prepare.h"
#include "core/model/faults.h"

#include <algorithm>
#include <chrono>

namespace sleuth {
namespace {

/// Past this, runs of a large model compete for memory more than they gain.
constexpr int mostDefaultJobs = 8;

bool neverEnds(const Run& run) {
    return run.outcome.kind == Outcome::Kind::TimedOut || run.outcome.kind == Outcome::Kind::Flooded;
}

class Investigation {
public:
    Investigation(const Request& request, const Observer& observer, std::stop_token stop)
        : request_(request), observer_(observer), stop_(std::move(stop)) {
        setting_.scenario.name = request.scenario;
    }

    Case conclude() {
        std::string unfinished;
        try {
            prepare();
            unfinished = experiment(Process::Forked);
        } catch (const Stopped&) {
            unfinished = "the search was stopped before every factor was tested";
        } catch (const CannotRun& failure) {
            unfinished = failure.what();
            setting_.details = failure.details;
        } catch (const std::exception& failure) {
            unfinished = failure.what();
        }
        try {
            return caseSoFar(unfinished);
        } catch (const std::exception& failure) {
            experiment_.reset();
            return caseSoFar(failure.what());
        }
    }

private:
    void prepare() {
        setting_.scenario =
            request_.isModule ? Scenario{.name = request_.scenario, .isModule = true} : findScenario(request_.scenario);
        setting_.scenario.arguments = request_.arguments;
        setting_.options = optionsOf(request_);
        setting_.environment.facts = machineFacts();
        keepSource(setting_, setting_.scenario.path);
        const Preparation preparation{.python = request_.python,
                                      .warmServers = request_.warmServers,
                                      .onStage = [this](const std::string& stage) { enter(stage); }};
        prepared_ = prepareScenario(setting_.scenario, preparation, setting_.environment, stop_);
        const int jobs = request_.jobs > 0 ? request_.jobs : std::min(usableCores(), mostDefaultJobs);
        lab_ = std::make_unique<Lab>(*prepared_.runner, jobs, stop_, [this](const RunPtr& run) {
            const std::lock_guard lock(observerMutex_);
            ++progress_.runsFinished;
            reportProgress();
            if (observer_.runFinished)
                observer_.runFinished(run);
        });
    }

    /// Returns why it could not finish, or nothing.
    std::string experiment(Process process) {
        enter("Poisoning the heap");
        experiment_ = std::make_unique<Experiment>(*lab_, request_.timeoutSeconds,
                                                   Conditions{.process = process}.with(Cause::Rng, request_.seed));
        Experiment& experiment = *experiment_;
        if (neverEnds(*experiment.baseline()) && neverEnds(*experiment.evidence.canaryRun))
            return "no run came to an end";

        FrugalPlan frugal(experiment, {prepared_.isPython, prepared_.usesHashes, request_.findsOrigins});
        const bool isFrugal =
            !experiment.runsAreCheap() && experiment.baseline()->tests.empty() && testMemoryAndSeeds(frugal);
        if (!isFrugal && !testMemoryAndHashSeed()) {
            setting_.environment.preimported.clear();
            setting_.notes.emplace_back("Forked runs behaved unlike fresh ones, so only fresh processes count.");
            return this->experiment(Process::Fresh);
        }
        enter("Varying seeds and threads");
        if (!isFrugal || !frugal.testThreads())
            if (const std::optional<Conditions> suspicious = testSeedsAndThreads(experiment))
                testMemoryUnder(*suspicious);
        experiment.accountForEveryRun();
        return addWhatWasAskedFor();
    }

    bool testMemoryAndSeeds(FrugalPlan& frugal) {
        if (!frugal.testMemory([this] { reportEarly(); }))
            return false;
        reportEarly();
        enter("Varying the seeds, in a fresh process");
        return frugal.testSeeds();
    }

    /// False if forked runs cannot be trusted.
    bool testMemoryAndHashSeed() {
        Experiment& experiment = *experiment_;
        enter("Poisoning the heap");
        testMemoryFactors(experiment);
        const Case early = reportEarly();
        if (request_.findsOrigins && hasMemoryFinding(early)) {
            enter("Looking for the origin");
            findOrigins(experiment, early);
            if (!experiment.evidence.origins.empty())
                reportEarly();
        }
        if (!prepared_.isPython) {
            experiment.evidence.factors[Cause::HashSeed] = {}; // A native program has none.
            return true;
        }
        // Only now, since a fresh process imports for itself, and would take a core from the memory verdict.
        enter("Varying the hash seed, in a fresh process");
        return testHashSeed(experiment, experiment.start(withHashSeed(1)).get(), prepared_.usesHashes);
    }

    std::string addWhatWasAskedFor() {
        Experiment& experiment = *experiment_;
        std::string obstacle;
        if (request_.variesCpuFeatures) {
            enter("Holding the libraries to lower instruction sets");
            obstacle = testCpuFeatures(experiment);
        }
        if (request_.seeds > 0 || request_.seed != 0) {
            enter("Looking for NaN and inf under other seeds");
            seeds_ = sweepSeeds(experiment, std::max(request_.seeds, 1U), request_.findsOrigins);
        }
        if (request_.showsReuse)
            experiment.start({.instruments = {.selection = heap::Selection{}, .reusesBlocks = true}}).get();
        if (request_.naturalRuns > 0)
            enter("Running naturally");
        // One at a time, as at home: they use every core.
        for (int index = 0; index < request_.naturalRuns; ++index)
            experiment.evidence.naturalRuns.push_back(experiment.start({.process = Process::Natural}).get());
        return obstacle;
    }

    void testMemoryUnder(const Conditions& base) {
        enter("Poisoning the heap under another seed and thread count");
        Experiment other(*lab_, request_.timeoutSeconds, base);
        testMemoryFactors(other);
        Case found;
        collectFindings(other.evidence, found);
        if (request_.findsOrigins && hasMemoryFinding(found))
            findOrigins(other, found);
        adoptMemoryEvidence(experiment_->evidence, other.evidence);
    }

    Case reportEarly() {
        Case early = caseSoFar("the other factors are still being tested");
        const std::lock_guard lock(observerMutex_);
        if (observer_.memoryVerdict)
            observer_.memoryVerdict(early);
        return early;
    }

    [[nodiscard]] Case caseSoFar(const std::string& unfinished) const {
        Case found = setting_;
        if (lab_)
            found.runs = lab_->finishedRuns();
        if (experiment_) {
            const RunPtr& baseline = experiment_->baseline();
            std::erase_if(found.runs, [&](const RunPtr& run) { return run->number < baseline->number; });
            found.environment.libraries = baseline->libraries;
            if (auto build = found.environment.libraries.extract("torch build"))
                found.environment.facts.insert(std::move(build));
            judge(experiment_->evidence, unfinished, found);
            if (seeds_)
                addSeedFindings(*seeds_, found);
            found.notes.insert(found.notes.end(), setting_.notes.begin(), setting_.notes.end());
            judgeProbedAnswers(found);
            keepMentionedSources(found);
        } else {
            found.reason = asSentence(unfinished);
        }
        found.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
        return found;
    }

    void enter(std::string stage) {
        const std::lock_guard lock(observerMutex_);
        progress_.stage = std::move(stage);
        reportProgress();
    }

    void reportProgress() const {
        if (observer_.progress)
            observer_.progress(progress_);
    }

    const Request& request_;
    const Observer& observer_;
    std::stop_token stop_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::mutex observerMutex_;
    Progress progress_;
    /// The scenario and its environment, which every case of this investigation starts from.
    Case setting_;
    PreparedScenario prepared_;
    std::unique_ptr<Lab> lab_;
    std::unique_ptr<Experiment> experiment_;
    std::optional<SeedEvidence> seeds_;
};

} // namespace

Case investigate(const Request& request, const Observer& observer, const std::stop_token& stop) {
    return Investigation(request, observer, stop).conclude();
}

} // namespace sleuth
