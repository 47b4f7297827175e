#pragma once

#include "ui/state/selection.h"
#include "ui/support/latest_job.h"

#include <QWidget>

class QLabel;
class QMenu;

namespace sleuth {

class HeatmapPane;
class HistogramView;
class LayerBar;
class RunStrip;
class SliceBar;

/// The selected capture as one heatmap or two, with its controls and the strip of runs.
class HeatmapPanel : public QWidget {
public:
    explicit HeatmapPanel(Selection& selection);

    [[nodiscard]] QMenu* menu() const { return menu_; }
    /// Goes back to the causes.
    void resetLayer();
    /// With captions and legends.
    [[nodiscard]] QImage image() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void layOut();
    void follow(Selection::Scope scope);
    void draw();
    void revealElement();
    [[nodiscard]] HeatmapRequest request() const;

    // In heatmap_commands.cpp.
    void addCommands();
    void addRunKeys();
    void addArrowKeys();
    void goToSuspect(bool backwards);
    void askForIndex();
    void fitRangeToRun();
    void saveImage();

    Selection& selection_;
    QLabel* title_;
    LayerBar* layers_;
    HistogramView* histogram_;
    SliceBar* slices_;
    /// Holds the panes.
    QWidget* sheet_;
    HeatmapPane* main_;
    HeatmapPane* reference_;
    RunStrip* strip_;
    QMenu* menu_;
    /// The least cell size at which the picked element is to be brought into sight, once its slice is drawn.
    std::optional<double> pendingReveal_;
    LatestJob fitting_;
    /// Shift is held, to see the reference in the place of the run.
    bool peeking_ = false;
};

} // namespace sleuth
