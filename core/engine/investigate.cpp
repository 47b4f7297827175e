#include "core/engine/investigate.h"

#include "core/base/machine.h"
#include "core/engine/answers/expected.h"
#include "core/engine/factors/seeds.h"
#include "core/engine/judge/verdict.h"
#include "core/engine/plan/planner.h"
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
            planner_ = std::make_unique<Planner>(
                *lab_, request_, ScenarioTraits{prepared_.isPython, prepared_.usesHashes},
                Planner::Listener{[this](const std::string& stage) { enter(stage); }, [this] { reportEarly(); }});
            planner_->run();
            if (const auto& obstacles = planner_->evidence()->obstacles; !obstacles.empty())
                unfinished = obstacles.front();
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
            planner_.reset();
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
        if (const Evidence* evidence = planner_ ? planner_->evidence() : nullptr) {
            const RunPtr& baseline = evidence->comparer.baseline();
            std::erase_if(found.runs, [&](const RunPtr& run) { return run->number < baseline->number; });
            found.environment.libraries = baseline->libraries;
            if (auto build = found.environment.libraries.extract("torch build"))
                found.environment.facts.insert(std::move(build));
            judge(*evidence, unfinished, found);
            if (evidence->seeds)
                addSeedFindings(*evidence->seeds, found);
            if (baseline->conditions.process == Process::Fresh) {
                found.environment.preimported.clear();
                found.notes.emplace_back("Forked runs behaved unlike fresh ones, so only fresh processes count.");
            }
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
    std::unique_ptr<Planner> planner_;
};

} // namespace

Case investigate(const Request& request, const Observer& observer, const std::stop_token& stop) {
    return Investigation(request, observer, stop).conclude();
}

} // namespace sleuth
