#include "core/engine/investigate.h"

#include "core/base/machine.h"
#include "core/engine/answers/answer_files.h"
#include "core/engine/judge/add_evidence.h"
#include "core/engine/judge/judge.h"
#include "core/engine/judge/notes.h"
#include "core/engine/library_versions.h"
#include "core/engine/memcheck/memchecker.h"
#include "core/engine/origins/timeline_detail.h"
#include "core/engine/plan/planner.h"
#include "core/engine/provenance.h"
#include "core/launch/find_scenario.h"
#include "core/launch/output.h"
#include "core/launch/prepare.h"
#include "core/model/catalogue.h"
#include "core/model/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>

namespace sleuth {
namespace {

/// Past this, runs of a large model compete for memory more than they gain.
constexpr int mostDefaultJobs = 8;

Launcher launcherFor(const Request& request) {
    Launcher launcher;
    if (request.usesCudaAllocator) // See pins/cuda_allocator.py in the agent.
        launcher.environment["TENSORSLEUTH_CUDA_ALLOCATOR"] = "1";
    return launcher;
}

class Investigation {
public:
    Investigation(const Request& request, const Observer& observer, const Deadline& deadline)
        : request_(request), observer_(observer), deadline_(deadline), stop_(deadline.token()) {
        setting_.scenario.name = request.scenario;
        setting_.options = optionsOf(request);
    }

    /// Without a runner, the request's scenario is prepared.
    Case conclude(Runner* runner, ScenarioTraits traits) {
        Message unfinished;
        try {
            if (!runner) {
                prepare();
                traits = {prepared_.isPython, prepared_.usesHashes};
            }
            openLab(runner ? *runner : *prepared_.runner);
            planner_ = std::make_unique<Planner>(
                *lab_, request_, traits,
                PlanListener{[this](const std::string& stage) { enter(stage); }, [this] { reportEarly(); }});
            planner_->startAhead();
            if (prepared_.awaitImports)
                prepared_.awaitImports();
            planner_->run();
            if (const auto& obstacles = planner_->evidence()->obstacles; !obstacles.empty())
                unfinished = obstacles.front();
        } catch (const Stopped&) {
            unfinished = deadline_.hasPassed() ? say("budget-spent", fmt::format("{:g}", request_.budgetSeconds))
                                               : say("stopped");
            runsLeft_ = runsAhead_;
        } catch (const CannotRun& failure) {
            unfinished = failure.message;
            setting_.details = failure.details;
        } catch (const std::exception& failure) {
            unfinished = messageOf(failure);
        }
        try {
            Case found = caseSoFar(unfinished);
            if (request_.detailsTimelines && traits.isPython && found.complete)
                addTimelineDetail(found);
            return found;
        } catch (const std::exception& failure) {
            planner_.reset();
            return caseSoFar(messageOf(failure));
        }
    }

private:
    void prepare() {
        setting_.scenario =
            request_.isModule ? Scenario{.name = request_.scenario, .isModule = true} : findScenario(request_.scenario);
        setting_.scenario.arguments = request_.arguments;
        setting_.environment.facts = machineFacts();
        keepSource(setting_, setting_.scenario.path);
        const Preparation preparation{.python = request_.python,
                                      .launcher = launcherFor(request_),
                                      .warmServers = request_.warmServers,
                                      .onStage = [this](const std::string& stage) { enter(stage); },
                                      .waitsForImports = false};
        prepared_ = prepareScenario(setting_.scenario, preparation, setting_.environment, stop_);
    }

    void openLab(Runner& runner) {
        const int jobs = request_.jobs > 0 ? request_.jobs : std::min(usableCores(), mostDefaultJobs);
        lab_ = std::make_unique<Lab>(runner, jobs, stop_, [this](const RunPtr& run, const Lab::Tally& tally) {
            const std::lock_guard lock(observerMutex_);
            if (!stop_.stop_requested())
                runsAhead_ = tally.runsAhead;
            progress_.runsFinished = tally.runsMade;
            expectedEnd_ = secondsSoFar() + tally.runsAhead * tally.secondsForARun;
            reportProgress();
            if (run && observer_.runFinished)
                observer_.runFinished(run);
        });
    }

    void addTimelineDetail(Case& found) {
        const auto makeRuns = [&](const std::vector<Conditions>& all) {
            enter("Following it through the run");
            std::vector<RunPtr> runs = runSideBySide(*lab_, all, *found.runs.front(), request_.timeoutSeconds);
            found.runs.insert(found.runs.end(), runs.begin(), runs.end());
            noteSwitchedOffCompilation(runs, found.notes);
            return runs;
        };
        try {
            detailTimelines(found, makeRuns);
        } catch (const Stopped&) {
            found.notes.push_back(say("timeline-stopped"));
        } catch (const std::exception& failure) {
            found.notes.push_back(say("timeline-not-detailed", messageOf(failure)));
        }
        countRuns(found);
        found.seconds = secondsSoFar();
    }

    void countRuns(Case& found) const {
        found.runsSetAside = lab_ ? lab_->tally().runsMade - static_cast<int>(found.runs.size()) : 0;
    }

    [[nodiscard]] double secondsSoFar() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

    void reportEarly() {
        if (!observer_.memoryVerdict)
            return;
        const Case early = caseSoFar(say("still-testing"));
        const std::lock_guard lock(observerMutex_);
        observer_.memoryVerdict(early);
    }

    [[nodiscard]] Case caseSoFar(const Message& unfinished) const {
        Case found = setting_;
        if (lab_)
            found.runs = lab_->finishedRuns();
        if (const Evidence* evidence = planner_ ? planner_->evidence() : nullptr) {
            const RunPtr& baseline = evidence->comparer.baseline();
            std::erase_if(found.runs, [&](const RunPtr& run) { return run->number < baseline->number; });
            countRuns(found);
            found.environment.libraries = baseline->libraries;
            found.environment.facts.insert(baseline->facts.begin(), baseline->facts.end());
            addEvidence(*evidence, unfinished, found);
            if (runsLeft_ > 1)
                found.ledger.notVaried.push_back(say("runs-left", runsLeft_));
            if (baseline->conditions.process == Process::Fresh) {
                found.environment.preimported.clear();
                found.notes.push_back(say("only-fresh-processes"));
            }
            checkProbedAnswers(found);
            keepMentionedSources(found);
            addVersionsOnStacks(found);
        } else {
            countRuns(found);
            found.doubts.push_back({Doubt::Kind::Runs, unfinished});
            judge(found);
        }
        found.seconds = secondsSoFar();
        return found;
    }

    void enter(std::string stage) {
        const std::lock_guard lock(observerMutex_);
        progress_.stage = std::move(stage);
        reportProgress();
    }

    void reportProgress() {
        const double end = request_.budgetSeconds > 0 ? std::min(expectedEnd_, request_.budgetSeconds) : expectedEnd_;
        progress_.secondsLeft = std::max(0.0, end - secondsSoFar());
        if (observer_.progress)
            observer_.progress(progress_);
    }

    const Request& request_;
    const Observer& observer_;
    const Deadline& deadline_;
    std::stop_token stop_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::mutex observerMutex_;
    Progress progress_;
    /// In seconds since the start.
    double expectedEnd_ = 0;
    /// As last counted before any stop; and the same once a stop has ended the search.
    std::atomic<int> runsAhead_ = 0;
    int runsLeft_ = 0;
    /// The scenario and its environment, which every case of this investigation starts from.
    Case setting_;
    PreparedScenario prepared_;
    std::unique_ptr<Lab> lab_;
    std::unique_ptr<Planner> planner_;
};

Case investigateOn(Runner* runner, ScenarioTraits traits, const Request& request, const Observer& observer,
                   const std::stop_token& usersStop, FurtherChecks checks) {
    const Deadline deadline(usersStop, request.budgetSeconds);
    const std::stop_token stop = deadline.token();
    Case found = Investigation(request, observer, deadline).conclude(runner, traits);
    if (checks.answers)
        checks.answers->addTo(found);
    if (!request.formerName.empty())
        found.scenario.name = request.formerName;
    found.notes.insert(found.notes.end(), request.notes.begin(), request.notes.end());
    if (!checks.memchecker)
        return found;

    if (observer.memoryVerdict && !found.runs.empty())
        observer.memoryVerdict(found);
    const auto onStage = [&](const std::string& stage) {
        if (observer.progress)
            observer.progress({stage, static_cast<int>(found.runs.size())});
    };
    checks.memchecker->addTo(found, onStage, stop, request.timeoutSeconds);
    return found;
}

} // namespace

Case investigate(const Request& request, const Observer& observer, const std::stop_token& stop, FurtherChecks checks) {
    return investigateOn(nullptr, {}, request, observer, stop, checks);
}

Case investigate(Runner& runner, const ScenarioTraits& traits, const Request& request, const Observer& observer,
                 const std::stop_token& stop, FurtherChecks checks) {
    return investigateOn(&runner, traits, request, observer, stop, checks);
}

} // namespace sleuth
