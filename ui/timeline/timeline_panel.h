#pragma once

#include "core/model/source_line.h"

#include <QWidget>

class QHBoxLayout;
class QMenu;

namespace sleuth {

class ChartView;
class CurrentCase;
class RichLabel;

/// The picture of the whole run, with a sentence on where its fault begins, and the commands that step through it.
class TimelinePanel : public QWidget {
    Q_OBJECT
public:
    /// The commands belong to `owner`, so that their keys work while this panel is hidden.
    TimelinePanel(CurrentCase& current, QWidget& owner);

    [[nodiscard]] QMenu* menu() const { return menu_; }
    /// After its own buttons.
    void addButton(QWidget* button);

Q_SIGNALS:
    void lineChosen(const sleuth::SourceLine& at);

private:
    void addCommands(QWidget& owner);
    void showStory();
    void showPosition();

    CurrentCase& current_;
    RichLabel* sentence_;
    ChartView* chart_;
    QHBoxLayout* header_;
    QMenu* menu_;
};

} // namespace sleuth
