#include "ui/state/investigator.h"

#include "core/memcheck/memchecker.h"
#include "core/run/fork_server.h"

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

void Investigator::start(Request request) {
    request.warmServers = warmServers_;
    launch([this, request](const Report& report, const std::stop_token& stop) {
        investigateOnWorker(request, report, stop);
    });
}

void Investigator::startMemcheck(const CasePtr& found, double timeoutSeconds) {
    launch([this, found, timeoutSeconds](const Report& report, const std::stop_token& stop) {
        const auto checked = std::make_shared<Case>(*found);
        const auto onStage = [&](const std::string& stage) {
            report([this, stage] { emit memcheckProgressed(QString::fromStdString(stage)); });
        };
        memchecker_->addTo(*checked, onStage, stop, timeoutSeconds);
        report([this, result = stop.stop_requested() ? nullptr : checked] {
            setRunning(false);
            emit memchecked(result);
        });
    });
}

void Investigator::launch(std::function<void(const Report&, const std::stop_token&)> work) {
    stop();
    const Report report = [this, generation = ++generation_](std::function<void()> announce) {
        const auto ifCurrent = [this, generation, announce = std::move(announce)] {
            if (generation == generation_)
                announce();
        };
        QMetaObject::invokeMethod(this, ifCurrent, Qt::QueuedConnection);
    };
    // The new worker waits for the old one, so that this thread need not.
    worker_ = std::jthread(
        [work = std::move(work), report, earlier = std::move(worker_)](const std::stop_token& stop) mutable {
            if (earlier.joinable())
                earlier.join();
            work(report, stop);
        });
    setRunning(true);
}

void Investigator::abandon() {
    stop();
    ++generation_;
    setRunning(false);
}

void Investigator::investigateOnWorker(const Request& request, const Report& report, const std::stop_token& stop) {
    Observer observer;
    observer.progress = [&](const Progress& progress) { report([this, progress] { emit progressed(progress); }); };
    std::vector<RunPtr> finished;
    observer.runFinished = [&](const RunPtr& run) {
        finished.insert(std::ranges::upper_bound(finished, run->number, {}, &Run::number), run);
        if (run->number == 1)
            report([this, found = withCaptures({.runs = finished})] { emit baselineFinished(found); });
        else
            report([this, run] { emit runFinished(run); });
    };
    observer.memoryVerdict = [&](const Case& early) {
        report([this, found = std::make_shared<const Case>(early)] { emit foundSoFar(found); });
    };
    report([this, found = withCaptures(investigate(request, observer, stop))] {
        setRunning(false);
        emit concluded(found);
    });
}

void Investigator::setRunning(bool running) {
    if (std::exchange(running_, running) != running)
        emit runningChanged(running);
}

} // namespace sleuth
