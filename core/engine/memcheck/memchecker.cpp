#include "core/engine/memcheck/memchecker.h"

#include "core/engine/memcheck/confirm.h"
#include "core/engine/memcheck/run_evidence.h"
#include "core/engine/memcheck/valgrind.h"
#include "core/engine/memcheck/weigh.h"
#include "core/launch/fork_server.h"
#include "core/launch/prepare.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace sleuth {
namespace {

/// About how much slower memcheck is when it tracks origins.
constexpr double slowdown = 50;

/// Why there is no point in trying, or nothing.
std::string reasonToSkip(const Case& found) {
    if (found.runs.empty())
        return "your script did not run without Valgrind either";
    const Outcome& outcome = found.runs.front()->outcome;
    if (outcome.kind == Outcome::Kind::TimedOut || outcome.kind == Outcome::Kind::Flooded)
        return "even without Valgrind the run " + describe(outcome);
    return "";
}

} // namespace

class Memchecker::Engine {
public:
    MemcheckEvidence check(const Case& found, const StageCallback& onStage, const std::stop_token& stop,
                           double timeoutSeconds) {
        std::unique_lock lock(turn_, std::defer_lock);
        do {
            if (stop.stop_requested())
                throw Stopped();
        } while (!lock.try_lock_for(std::chrono::milliseconds(50)));
        if (!valgrind_)
            valgrind_ = std::make_unique<memcheck::Valgrind>(stop);

        MemcheckEvidence evidence = observe(found, Heap::Undefined, onStage, stop, timeoutSeconds);
        if (memcheck::needsConfirming(found, evidence)) {
            const auto sameStage = [&](const std::string&) { onStage("Confirming memcheck's sources"); };
            memcheck::confirm(evidence, observe(found, Heap::Filled, sameStage, stop, timeoutSeconds));
        }
        memcheck::linkAndSortErrors(found, evidence);
        evidence.valgrindVersion = valgrind_->version();
        return evidence;
    }

private:
    enum class Heap { Undefined, Filled };

    MemcheckEvidence observe(const Case& found, Heap heap, const StageCallback& onStage, const std::stop_token& stop,
                             double timeoutSeconds) {
        valgrind_->takeReports();
        valgrind_->setHeapFilled(heap == Heap::Filled);
        MemcheckEvidence evidence;
        std::string complaint;
        try {
            const Run run = runScenario(found, onStage, stop, timeoutSeconds * slowdown);
            complaint = valgrind_->complaint();
            evidence = memcheck::evidenceOfRun(found, run, valgrind_->takeReports());
        } catch (const CannotRun& failure) {
            complaint = valgrind_->complaint();
            evidence.obstacle = say("under-valgrind", failure.message);
        }
        if (!evidence.obstacle.empty() && !complaint.empty())
            evidence.obstacle = say("valgrind-complains", evidence.obstacle, complaint);
        return evidence;
    }

    Run runScenario(const Case& found, const StageCallback& onStage, const std::stop_token& stop,
                    double timeoutSeconds) {
        const int number = found.runs.back()->number + 1;
        if (found.environment.python.empty()) {
            Environment ignored;
            const PreparedScenario program =
                prepareScenario(found.scenario, {.launcher = valgrind_->launcher(), .onStage = onStage}, ignored, stop);
            onStage("Running under Valgrind");
            return program.runner->run(number, {}, timeoutSeconds, stop);
        }
        const ForkServer::Setup setup{found.environment.python, sharedPreimports(found.environment),
                                      valgrind_->launcher()};
        onStage(setup.preimports.empty()
                    ? "Starting Python under Valgrind"
                    : fmt::format("Importing {} under Valgrind, once", fmt::join(setup.preimports, ", ")));
        const std::shared_ptr<ForkServer> server = servers_.get(setup);
        server->awaitImports(stop);
        valgrind_->takeReports(); // What importing does is not the scenario's doing.
        onStage("Running under Valgrind");
        Scenario script = found.scenario;
        script.arguments.insert(script.arguments.begin(), script.variant.begin(), script.variant.end());
        return server->run(script, number, {}, timeoutSeconds, stop);
    }

    /// All scripts that import torch at once can share one server, whatever else they import and in which order.
    const std::vector<std::string>& sharedPreimports(const Environment& environment) {
        const std::vector<std::string>& wanted = environment.preimported;
        const bool hasTorch = std::ranges::count(wanted, "torch") > 0;
        const std::string heaviest = hasTorch ? "torch" : wanted.empty() ? "" : wanted.front();
        return preimports_.try_emplace({environment.python, heaviest}, wanted).first->second;
    }

    /// One run at a time, so that every report in Valgrind's folder is that run's.
    std::timed_mutex turn_;
    std::unique_ptr<memcheck::Valgrind> valgrind_;
    WarmServers servers_;
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> preimports_;
};

Memchecker::Memchecker() : engine_(std::make_unique<Engine>()) {}

Memchecker::~Memchecker() = default;

void Memchecker::addTo(Case& found, const StageCallback& onStage, const std::stop_token& stop, double timeoutSeconds) {
    const auto start = std::chrono::steady_clock::now();
    MemcheckEvidence evidence{.obstacle = quote(reasonToSkip(found))};
    try {
        if (evidence.obstacle.empty())
            evidence = engine_->check(
                found, onStage ? onStage : [](const std::string&) {}, stop, timeoutSeconds);
    } catch (const Stopped&) {
        evidence.obstacle = quote("it was stopped");
    } catch (const std::exception& failure) {
        evidence.obstacle = messageOf(failure);
    }
    evidence.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    memcheck::weigh(std::move(evidence), found);
}

} // namespace sleuth
