#pragma once

#include "core/present/words/run_groups.h"
#include "ui/heatmap/run_tile.h"
#include "ui/support/latest_job.h"

#include <QListWidget>

#include <map>

namespace sleuth {

class Selection;

/// A tile for each result that the runs gave, with a small map of where it differs from the reference run. A click
/// shows it, and with Shift makes it the reference. A tile's menu has each of its runs.
class RunStrip : public QListWidget {
public:
    explicit RunStrip(Selection& selection);

    /// Follows the selection's capture and runs, in the slice that the large heatmap shows.
    void refresh(const Arrangement& arrangement);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    struct Thumbnail {
        QImage image;
        QString summary;
    };
    /// What the thumbnails depend on, beside their own run.
    struct Subject {
        ResultOfInterest result;
        RunPtr reference;
        Arrangement arrangement;
        ThumbnailStyle style;

        bool operator==(const Subject&) const = default;
    };

    /// `shape` is unset if no capture is selected.
    [[nodiscard]] static Thumbnail thumbnailOf(const Run& run, const Subject& subject,
                                               const std::optional<sleuth::Shape>& shape, const std::stop_token& stop);
    [[nodiscard]] RunPtr runOfTile(int row) const;
    void fill();
    void fitHeight();
    void groupAndDraw();

    Selection& selection_;
    Subject subject_;
    std::vector<RunGroup> groups_;
    /// By a group's first run.
    std::map<RunPtr, Thumbnail> thumbnails_;
    LatestJob job_;
};

} // namespace sleuth
