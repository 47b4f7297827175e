#pragma once

#include <QWidget>

class QAction;
class QMenu;
class QSplitter;
class QTabWidget;

namespace sleuth {

class CurrentCase;
class DetailTabs;
class HeatmapPanel;
class PaneFiller;
class ScenarioTitle;
class TimelinePanel;
class VerdictBanner;
struct SourceLine;

/// The verdict and the timeline above three columns: what was found, where in the tensor, and where in the source.
class ResultsPage : public QWidget {
    Q_OBJECT
public:
    explicit ResultsPage(CurrentCase& current);

    [[nodiscard]] QMenu* heatmapMenu() const;
    [[nodiscard]] QMenu* timelineMenu() const;
    [[nodiscard]] QAction* fillAction() const;
    /// Or else the heatmap.
    void showPrints(bool prints);

    void showSource();
    /// Leaves out the first column, to make room for a lesson.
    void setNarrow(bool narrow);
    void resetLayout();
    void restoreLayout();
    void rememberLayout() const;

Q_SIGNALS:
    void runWanted();
    void scenarioChosen(const QString& name);

private:
    [[nodiscard]] QWidget* makeViews();
    [[nodiscard]] QWidget* makeLists();
    void showStage();
    void showTimeline();
    void showLine(const SourceLine& at);

    CurrentCase& current_;
    ScenarioTitle* title_;
    VerdictBanner* banner_;
    TimelinePanel* timeline_;
    DetailTabs* details_;
    QTabWidget* lists_ = nullptr;
    QSplitter* rows_;
    PaneFiller* filler_ = nullptr;
    HeatmapPanel* heatmap_;
    QTabWidget* views_ = nullptr;
    QSplitter* columns_;
    QSplitter* left_;
    QSplitter* right_;
    QByteArray wideColumns_;
    bool isNarrow_ = false;
};

} // namespace sleuth
