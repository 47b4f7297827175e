#pragma once

#include <QWidget>

class QLabel;

namespace sleuth {

class EntryList;

/// What there is to open: a file, a snippet, the built-in scenarios and the recent files.
class StartPage : public QWidget {
    Q_OBJECT
public:
    StartPage(QAction* open, QAction* paste, QAction* compare, QAction* hunt, QWidget* lessons);

    /// Empty to hide it.
    void showError(const QString& error);
    void addRecentFile(const QString& path);

Q_SIGNALS:
    void chosen(const QString& pathOrName);

private:
    void listRecentFiles();

    QLabel* error_;
    EntryList* recent_;
};

} // namespace sleuth
