#pragma once

#include <QListWidget>

namespace sleuth {

/// A list whose entries have a bold title and a wrapped sentence, both plain text.
class EntryList : public QListWidget {
public:
    explicit EntryList(const QString& name);

    QListWidgetItem* addEntry(const QString& title, const QString& sentence, const QIcon& icon = {});
    /// Plain text, indented under the entry before.
    QListWidgetItem* addSubentry(const QString& text);
    /// Shown while there are no entries.
    void setPlaceholder(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString placeholder_;
};

} // namespace sleuth
