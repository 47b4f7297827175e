#include "core/hunt/run_hunt.h"

#include "core/base/installation.h"
#include "core/base/machine.h"
#include "core/hunt/catalog.h"
#include "core/hunt/confirm.h"
#include "core/hunt/hunt_file.h"
#include "core/hunt/hunt_folder.h"
#include "core/hunt/hunter.h"
#include "core/hunt/summary.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <future>

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace sleuth {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto progressPause = 250ms;
constexpr auto savePause = 5s;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

std::string choosePython(const std::string& requested, const std::string& callsFile, const std::stop_token& stop) {
    if (std::error_code ignored; !callsFile.empty() && !fs::is_regular_file(callsFile, ignored))
        throw CannotRun(fmt::format("there is no file of calls `{}`", callsFile));
    const std::string script = callsFile.empty() ? (dataFolder() / "scenarios/torch_build.py").string() : callsFile;
    const Scenario importer{.name = fs::path(script).filename(), .path = script};
    return fs::absolute(chooseInterpreter(importer, requested, stop).interpreter.command).lexically_normal();
}

/// Keeps a hunt while its jobs work through the cells.
class HuntInProgress {
public:
    HuntInProgress(const HuntRequest& request, const HuntObserver& observer, const std::stop_token& stop)
        : request_(request), observer_(observer), passOn_(stop, [this] { ending_.request_stop(); }) {}

    const Hunt& prepare() {
        if (request_.resumes) {
            folder_ = HuntFolder::ofEarlierHunt(request_.folder);
            hunt_ = loadHunt(folder_->path());
        } else {
            HuntFolder::checkFree(request_.folder);
            hunt_ = {.settings = normalized(request_.settings), .shards = request_.shards};
        }
        reportStage("Choosing an interpreter");
        hunt_.python = choosePython(request_.python.empty() ? hunt_.python : request_.python, hunt_.settings.callsFile,
                                    ending_.get_token());
        reportStage(hunt_.settings.callsFile.empty() ? "Importing torch's samples" : "Importing the calls");
        server_ = startHuntServer(hunt_.python, hunt_.settings, ending_.get_token());
        hunters_.push_back(std::make_unique<Hunter>(server_, hunt_.settings, request_.timeoutSeconds));
        plan(hunters_.front()->ask({{"verb", "catalog"}}, ending_.get_token()));
        return hunt_;
    }

    HuntResult run() {
        prepare();
        if (!folder_)
            folder_ = HuntFolder::forNewHunt(request_.folder, request_.parentFolder);
        saveHunt(hunt_, folder_->path());
        workThroughCells();
        return {std::move(hunt_), folder_->path()};
    }

private:
    void plan(const nlohmann::json& catalog) {
        std::vector<ListedOperator> operators;
        for (const nlohmann::json& each : catalog.at("operators")) {
            operators.push_back({each.at("name"), each.at("family"), each.at("dtypes"), each.at("left_out")});
            families_[operators.back().name] = operators.back().family;
        }
        const std::string version = catalog.at("torch");
        if (request_.resumes && version != hunt_.torchVersion)
            throw CannotRun(fmt::format("the hunt in {} ran on torch {}, and {} has {}", request_.folder.string(),
                                        hunt_.torchVersion, hunt_.python, version));
        Hunt planned{
            .settings = hunt_.settings, .shards = hunt_.shards, .python = hunt_.python, .torchVersion = version};
        planCells(planned, std::move(operators), catalog.value("sources", ""));
        const auto samePair = [](const Cell& one, const Cell& other) {
            return one.op == other.op && one.dtype == other.dtype;
        };
        if (!request_.resumes)
            hunt_ = std::move(planned);
        else if (planned.catalog != hunt_.catalog || !std::ranges::equal(planned.cells, hunt_.cells, samePair))
            throw CannotRun(fmt::format("{} changed since the hunt in {} began; start a new one",
                                        hunt_.settings.callsFile.empty()
                                            ? "the operators have"
                                            : "the file of calls, or a module that it imports, has",
                                        request_.folder.string()));
    }

    void workThroughCells() {
        const auto pending = static_cast<int>(std::ranges::count(hunt_.cells, false, &Cell::done));
        const int jobs = std::min(request_.jobs > 0 ? request_.jobs : usableCores(), pending);
        while (std::ssize(hunters_) < jobs)
            hunters_.push_back(std::make_unique<Hunter>(server_, hunt_.settings, request_.timeoutSeconds));
        const ScriptJudge judge(hunt_.python, request_.timeoutSeconds);
        std::vector<std::future<void>> working;
        for (const auto& hunter : hunters_)
            working.push_back(std::async(std::launch::async, [&] { work(*hunter, judge); }));
        try {
            for (const std::future<void>& job : working)
                while (job.wait_for(progressPause) != std::future_status::ready)
                    reportAndSave();
        } catch (...) {
            ending_.request_stop();
            throw;
        }
        saveHunt(hunt_, folder_->path());
        reportCells();
        for (std::future<void>& job : working)
            job.get();
    }

    void work(Hunter& hunter, const ScriptJudge& judge) {
        try {
            while (Cell* cell = takeCell()) {
                Cell done = huntCell(hunter, judge, {.op = cell->op, .dtype = cell->dtype});
                const std::lock_guard lock(mutex_);
                *cell = std::move(done);
            }
        } catch (const Stopped&) {
            return;
        } catch (...) {
            ending_.request_stop();
            throw;
        }
    }

    Cell* takeCell() {
        const std::lock_guard lock(mutex_);
        // However small the budget, each hunt gets a step further.
        if (request_.budgetSeconds > 0 && nextCell_ > 0 && secondsSince(start_) >= request_.budgetSeconds)
            return nullptr;
        while (nextCell_ < hunt_.cells.size())
            if (Cell& cell = hunt_.cells[nextCell_++]; !cell.done) {
                stage_ = fmt::format("{} in {}", cell.op, cell.dtype);
                return &cell;
            }
        return nullptr;
    }

    Cell huntCell(Hunter& hunter, const ScriptJudge& judge, Cell cell) {
        const Clock::time_point start = Clock::now();
        const nlohmann::json swept =
            hunter.ask({{"verb", "sweep"}, {"operator", cell.op}, {"dtype", cell.dtype}}, ending_.get_token());
        cell.tested = swept.at("tested");
        cell.refused = swept.at("refused");
        cell.suspects = swept.at("suspects");
        cell.unexamined = cell.suspects - swept.at("examined").size();
        cell.problem = swept.at("problem");
        for (const nlohmann::json& examined : swept.at("examined")) {
            const CallName call{cell.op, cell.dtype, examined.at("mode"), examined.at("edge"),
                                examined.at("arguments")};
            const bool isConfirmed = !examined.value("label", "").empty();
            const std::string doubt =
                isConfirmed ? makeHit(hunter, judge, call, examined, cell) : examined.value("detail", "");
            if (!doubt.empty() && std::ranges::count(cell.doubts, doubt, &DoubtedCall::reason) == 0)
                cell.doubts.push_back({call, doubt});
        }
        cell.seconds = secondsSince(start);
        cell.done = true;
        return cell;
    }

    /// Joins a confirmed call to the hit of its origin, which it founds if it is the first. Returns why it could not.
    std::string makeHit(Hunter& hunter, const ScriptJudge& judge, const CallName& call, const nlohmann::json& examined,
                        Cell& cell) {
        Hit hit = namer_.hitFor(examined, families_.at(cell.op));
        if (const std::lock_guard lock(mutex_); const Hit* known = findHitLike(hunt_, hit)) {
            cell.hits.insert(known->name);
            return "";
        }
        const nlohmann::json written = hunter.ask({{"verb", "write"},
                                                   {"operator", cell.op},
                                                   {"dtype", cell.dtype},
                                                   {"variation", examined.at("variation")},
                                                   {"mode", call.mode},
                                                   {"did_harm", examined.at("did_harm")}},
                                                  ending_.get_token());
        if (written.contains("problem"))
            return fmt::format("a fresh process confirmed it as {}, but {}", hit.label(), written.value("problem", ""));
        hit.call = call;
        hit.call.arguments = written.at("arguments");
        hit.script = written.at("script");
        ScriptJudge::Judgement judgement = judge.judge(hit, ending_.get_token());
        if (!judgement.showsHit)
            return judgement.words;
        hit.effect = std::move(judgement.words);
        hit.script = headingOf(hit, hunt_.torchVersion) + hit.script;

        const std::lock_guard lock(mutex_);
        const bool isNew = !findHitLike(hunt_, hit);
        cell.hits.insert(addHit(hunt_, hit));
        if (isNew && observer_.newHit)
            observer_.newHit(*findHitLike(hunt_, hit));
        return "";
    }

    void reportAndSave() {
        const std::lock_guard lock(mutex_);
        reportCells();
        // A hit is saved at once, so that its script is there for whoever has heard of it.
        if (Clock::now() - savedAt_ >= savePause || hunt_.hits.size() != savedHits_) {
            saveHunt(hunt_, folder_->path());
            savedAt_ = Clock::now();
            savedHits_ = hunt_.hits.size();
        }
    }

    void reportStage(const char* stage) const {
        if (observer_.progress)
            observer_.progress({.stage = stage});
    }

    void reportCells() const {
        if (!observer_.progress)
            return;
        std::optional<double> left = summarize(hunt_).secondsLeft;
        if (left)
            *left /= static_cast<double>(hunters_.size());
        if (left && request_.budgetSeconds > 0)
            left = std::clamp(request_.budgetSeconds - secondsSince(start_), 0.0, *left);
        observer_.progress({stage_, &hunt_, folder_->path(), left});
    }

    const HuntRequest& request_;
    const HuntObserver& observer_;
    /// Asked for by the user, or by a job that cannot go on.
    std::stop_source ending_;
    std::stop_callback<std::function<void()>> passOn_;
    Clock::time_point start_ = Clock::now();
    std::optional<HuntFolder> folder_;
    std::map<std::string, std::string> families_;
    std::shared_ptr<ForkServer> server_;
    std::vector<std::unique_ptr<Hunter>> hunters_;
    OriginNamer namer_;

    /// Guards the rest, once the jobs run.
    std::mutex mutex_;
    Hunt hunt_;
    std::size_t nextCell_ = 0;
    std::string stage_;
    Clock::time_point savedAt_ = Clock::now();
    std::size_t savedHits_ = 0;
};

} // namespace

HuntResult runHunt(const HuntRequest& request, const HuntObserver& observer, const std::stop_token& stop) {
    return HuntInProgress(request, observer, stop).run();
}

Hunt planHunt(const HuntRequest& request, const std::stop_token& stop) {
    return HuntInProgress(request, {}, stop).prepare();
}

} // namespace sleuth
