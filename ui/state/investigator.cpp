#include "ui/state/investigator.h"

#include "core/engine/memcheck/memchecker.h"
#include "core/launch/fork_server.h"
#include "core/replay/rerun.h"

namespace sleuth {
namespace {

/// A case that was never judged has runs but no captures, and the baseline's are still worth seeing.
CasePtr withCaptures(Case found) {
    if (found.captures.empty() && !found.runs.empty())
        for (const Capture& capture : found.runs.front()->captures)
            if (!capture.repeatsEarlier)
                found.captures.push_back({capture});
    return std::make_shared<const Case>(std::move(found));
}

} // namespace

Investigator::Investigator()
    : warmServers_(std::make_shared<WarmServers>()), memchecker_(std::make_shared<Memchecker>()) {}

void Investigator::start(Request request, const ExpectedAnswers& expected) {
    request.warmServers = warmServers_;
    request.detailsTimelines = true;
    launch([this, request, expected](const Report& report, const std::stop_token& stop) {
        const AnswerFiles answers = expected.read(stop);
        Case judged = investigate(request, observerFor(report), stop, {&answers});
        return [this, found = withCaptures(std::move(judged))] { emit concluded(found); };
    });
}

void Investigator::startAgain(const CasePtr& saved, const std::string& python) {
    launch([this, saved, python](const Report& report, const std::stop_token& stop) {
        Rerun rerun(*saved);
        rerun.request.python = python;
        rerun.request.warmServers = warmServers_;
        rerun.request.detailsTimelines = true;
        Case judged = investigate(rerun.request, observerFor(report), stop, {&rerun.answers});
        return [this, found = withCaptures(std::move(judged))] { emit concluded(found); };
    });
}

void Investigator::startMemcheck(const CasePtr& found, double timeoutSeconds) {
    launch([this, found, timeoutSeconds](const Report& report, const std::stop_token& stop) {
        const auto checked = std::make_shared<Case>(*found);
        const auto onStage = [&](const std::string& stage) {
            report([this, stage] { emit memcheckProgressed(QString::fromStdString(stage)); });
        };
        memchecker_->addTo(*checked, onStage, stop, timeoutSeconds);
        return [this, result = stop.stop_requested() ? nullptr : checked] { emit memchecked(result); };
    });
}

void Investigator::startReading(std::function<Case(const std::stop_token&)> read) {
    launch([this, read = std::move(read)](const Report&, const std::stop_token& stop) {
        return [this, found = withCaptures(read(stop))] { emit wasRead(found); };
    });
}

Observer Investigator::observerFor(const Report& report) {
    Observer observer;
    observer.progress = [this, report](const Progress& progress) {
        report([this, progress] { emit progressed(progress); });
    };
    observer.runFinished = [this, report, finished = std::make_shared<std::vector<RunPtr>>()](const RunPtr& run) {
        finished->insert(std::ranges::upper_bound(*finished, run->number, {}, &Run::number), run);
        if (run->number == 1)
            report([this, found = withCaptures({.runs = *finished})] { emit baselineFinished(found); });
        else
            report([this, run] { emit runFinished(run); });
    };
    observer.memoryVerdict = [this, report](const Case& early) {
        report([this, found = std::make_shared<const Case>(early)] { emit foundSoFar(found); });
    };
    return observer;
}

} // namespace sleuth
