#pragma once

#include <QObject>

#include <vector>

class QAction;
class QSplitter;
class QToolButton;
class QWidget;

namespace sleuth {

/// Lets one pane of nested splitters take the room of all, and decides with their owner which are visible.
class PaneFiller : public QObject {
public:
    /// Adds the command "fillWindow" to the outermost splitter, which must hold all panes by now.
    explicit PaneFiller(QSplitter& outermost);

    [[nodiscard]] QAction* action() const { return action_; }
    [[nodiscard]] bool isFilled() const { return filled_ != nullptr; }
    /// For the caller to place.
    [[nodiscard]] QToolButton* makeButton(QWidget* pane);

    /// Of a pane or an inner splitter. One that is not wanted gives the room back, if it had it all.
    void setWanted(QWidget* part, bool wanted);
    /// Null gives each pane its own room again.
    void fill(QWidget* pane);

private:
    void showParts(const QSplitter& splitter);
    [[nodiscard]] QWidget* paneWithFocus() const;

    QSplitter& outermost_;
    QAction* action_;
    QWidget* filled_ = nullptr;
    std::vector<const QWidget*> unwanted_;
    std::vector<QToolButton*> buttons_;
};

} // namespace sleuth
