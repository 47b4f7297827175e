#include "ui/state/outbox.h"

#include "core/model/scenario.h"
#include "ui/support/plain_text.h"

#include <optional>

namespace sleuth {

void Outbox::hurry() {
    hurry_.request_stop();
    hurry_ = {};
}

void Outbox::post(const QString& path, Write write) {
    ++pending_;
    emit began(path);
    pool_.start([this, path, write = std::move(write), stop = hurry_.get_token()] {
        QStringList warnings;
        std::optional<QString> why;
        try {
            for (const Message& warning : write(stop))
                warnings << sentenceFor(warning);
        } catch (const std::exception& failure) {
            why = sentenceFor(messageOf(failure));
        }
        const auto announce = [this, path, warnings, why] {
            --pending_;
            if (why)
                emit failed(*why);
            else
                emit written(path, warnings);
        };
        QMetaObject::invokeMethod(this, announce, Qt::QueuedConnection);
    });
}

} // namespace sleuth
