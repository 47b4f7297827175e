#pragma once

#include "core/model/message.h"

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace sleuth {

/// Writes files off the GUI thread, in the order asked. Nothing that was asked for is dropped.
class Outbox : public QObject {
    Q_OBJECT
public:
    /// Runs on a worker, so it may touch only what it owns. Returns warnings, or throws to say why it failed.
    using Write = std::function<std::vector<Message>(const std::stop_token&)>;

    Outbox() { pool_.setMaxThreadCount(1); }
    ~Outbox() override { hurry(); }

    void post(const QString& path, Write write);
    /// Ends the runs that an export waits for. It is written without them.
    void hurry();

    [[nodiscard]] bool busy() const { return pending_ > 0; }

Q_SIGNALS:
    void began(const QString& path);
    void written(const QString& path, const QStringList& warnings);
    void failed(const QString& why);

private:
    int pending_ = 0;
    std::stop_source hurry_;
    /// Its destructor waits.
    QThreadPool pool_;
};

} // namespace sleuth
