#pragma once

#include <QWidget>

class QLabel;
class QMenu;
class QSplitter;
class QTabWidget;

namespace sleuth {

class HeatmapPanel;
class CurrentCase;
class VerdictBanner;

/// The verdict above three columns: what was found, where in the tensor, and where in the source.
class ResultsPage : public QWidget {
public:
    explicit ResultsPage(CurrentCase& current);

    [[nodiscard]] QMenu* heatmapMenu() const;
    /// Or else the heatmap.
    void showPrints(bool prints);

    void showSource();
    /// Leaves out the first column, to make room for a lesson.
    void setNarrow(bool narrow);
    void resetLayout();
    void restoreLayout();
    void rememberLayout() const;

private:
    [[nodiscard]] QWidget* makeViews();
    void showStage();

    CurrentCase& current_;
    QLabel* title_;
    VerdictBanner* banner_;
    HeatmapPanel* heatmap_;
    QTabWidget* views_ = nullptr;
    QSplitter* columns_;
    QSplitter* left_;
    QSplitter* right_;
    QByteArray wideColumns_;
};

} // namespace sleuth
