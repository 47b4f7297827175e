#pragma once

#include <QListWidget>

namespace sleuth {

/// Things to tick, each known by a key.
class CheckList : public QListWidget {
public:
    explicit CheckList(const QString& name);

    /// Adds the key unless it is there. An empty text keeps the one that it has. Never unticks.
    void offer(const QString& key, const QString& text, bool ticked);
    [[nodiscard]] std::vector<std::string> ticked() const;
};

} // namespace sleuth
