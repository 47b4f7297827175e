#pragma once

#include <QWidget>

class QLabel;

namespace sleuth {

class Gallery;
class RecentList;

/// A first step, and all that there is to open: a file, a snippet, the built-in scenarios, lessons and recent files.
class StartPage : public QWidget {
    Q_OBJECT
public:
    /// Each of `ways` gets a button.
    StartPage(const std::vector<std::pair<QAction*, QString>>& ways, QWidget* lessons);

    /// Empty to hide it.
    void showError(const QString& error);
    [[nodiscard]] RecentList& recent() const { return *recent_; }

Q_SIGNALS:
    void chosen(const QString& pathOrName);
    /// A built-in scenario, to be run at once.
    void firstStepChosen(const QString& name);

private:
    [[nodiscard]] QLayout* makeWelcome(const std::vector<std::pair<QAction*, QString>>& ways);
    [[nodiscard]] QLayout* makeScenarios();

    QLabel* error_;
    Gallery* gallery_;
    RecentList* recent_;
};

} // namespace sleuth
