#include "ui/support/latest_job.h"

#include "core/model/scenario.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace sleuth {
namespace {

int pendingJobs = 0;

} // namespace

void LatestJob::start(Work work, std::function<void(const QString&)> failed) {
    cancel();
    stop_ = {};
    ++pendingJobs;
    QThreadPool::globalInstance()->start([work = std::move(work), failed = std::move(failed), stop = stop_.get_token(),
                                          application = QCoreApplication::instance()] {
        Delivery delivery;
        try {
            if (!stop.stop_requested())
                delivery = work(stop);
        } catch (const std::exception& failure) {
            delivery = [failed, message = QString::fromStdString(inWords(messageOf(failure), Audience::Window))] {
                failed(message);
            };
        }
        const auto deliver = [delivery = std::move(delivery), stop] {
            if (!stop.stop_requested())
                delivery();
            --pendingJobs;
        };
        QMetaObject::invokeMethod(application, deliver, Qt::QueuedConnection);
    });
}

bool LatestJob::allDone() {
    return pendingJobs == 0;
}

} // namespace sleuth
