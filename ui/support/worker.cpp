#include "ui/support/worker.h"

#include "core/model/scenario.h"

namespace sleuth {

void Worker::launch(Work work) {
    stop();
    const Report report = [this, generation = ++generation_](std::function<void()> announce) {
        const auto ifCurrent = [this, generation, announce = std::move(announce)] {
            if (generation == generation_)
                announce();
        };
        QMetaObject::invokeMethod(this, ifCurrent, Qt::QueuedConnection);
    };
    // The new thread waits for the old one, so that this thread need not.
    thread_ = std::jthread(
        [this, work = std::move(work), report, earlier = std::move(thread_)](const std::stop_token& stop) mutable {
            if (earlier.joinable())
                earlier.join();
            std::function<void()> conclude;
            try {
                conclude = work(report, stop);
            } catch (const std::exception& failure) {
                conclude = [this, why = messageOf(failure)] { emit failed(why); };
            }
            report([this, conclude] {
                setRunning(false);
                conclude();
            });
        });
    setRunning(true);
}

void Worker::abandon() {
    stop();
    ++generation_;
    setRunning(false);
}

void Worker::setRunning(bool running) {
    if (std::exchange(running_, running) != running)
        emit runningChanged(running);
}

} // namespace sleuth
