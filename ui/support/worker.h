#pragma once

#include "core/model/message.h"

#include <QObject>

#include <functional>
#include <thread>

namespace sleuth {

/// A thread of its own for work that may take minutes and reports as it goes. Only its end waits.
class Worker : public QObject {
    Q_OBJECT
public:
    /// Has a function called on the GUI thread, unless the work was abandoned.
    using Report = std::function<void(std::function<void()>)>;
    /// Returns what is to be called last, when `running` is false again.
    using Work = std::function<std::function<void()>(const Report&, const std::stop_token&)>;

    /// Abandons the work in progress.
    void launch(Work work);
    /// Asks the work to end early. It still reports.
    void stop() { thread_.request_stop(); }
    /// Like `stop`, but nothing more is reported.
    void abandon();

    [[nodiscard]] bool running() const { return running_; }

Q_SIGNALS:
    void runningChanged(bool running);
    /// The work threw.
    void failed(const sleuth::Message& why);

protected:
    /// Stops the work and waits for it. For the destructor of a class whose members the work uses.
    void finish() { thread_ = {}; }

private:
    void setRunning(bool running);

    /// Tells the reports of the newest work from those of abandoned work.
    int generation_ = 0;
    bool running_ = false;
    std::jthread thread_;
};

} // namespace sleuth
