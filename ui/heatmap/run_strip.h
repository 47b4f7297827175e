#pragma once

#include "core/present/heatmap/heatmap.h"
#include "ui/support/latest_job.h"

#include <QListWidget>

#include <map>

namespace sleuth {

class Selection;

/// Every run as a small map of where it differs from the reference run. A click shows a run; with Shift, or with the
/// right button, it makes that run the reference.
class RunStrip : public QListWidget {
public:
    explicit RunStrip(Selection& selection);

    /// Follows the selection's capture and runs, in the slice that the large heatmap shows.
    void refresh(const Arrangement& arrangement);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    struct Thumbnail {
        QImage image;
        QString summary;
    };
    /// What the thumbnails depend on, beside their own run.
    struct Subject {
        std::string capture;
        RunPtr reference;
        Arrangement arrangement;
        QRgb background = 0;

        bool operator==(const Subject&) const = default;
    };

    void fill();
    void drawMissingThumbnails();

    Selection& selection_;
    Subject subject_;
    std::map<int, Thumbnail> thumbnailsByRun_;
    LatestJob job_;
};

} // namespace sleuth
