#include "ui/heatmap/run_strip.h"

#include "core/tensor/compare.h"
#include "ui/state/selection.h"
#include "ui/support/plain_text.h"

#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>

namespace sleuth {

RunStrip::RunStrip(Selection& selection) : selection_(selection) {
    setObjectName("runs");
    setFlow(LeftToRight);
    setItemDelegate(new RunTileDelegate(this));
    setResizeMode(Adjust);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    fitHeight();
    connect(horizontalScrollBar(), &QScrollBar::rangeChanged, this, &RunStrip::fitHeight);
    connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0)
            selection_.showRuns(runOfTile(row), selection_.reference());
    });
    connect(&selection, &Selection::runAdded, this, [this] { refresh(subject_.arrangement); });
}

void RunStrip::fitHeight() {
    const QScrollBar& bar = *horizontalScrollBar();
    setFixedHeight(RunTileDelegate::tileSize(fontMetrics()).height() + 2 * frameWidth() +
                   (bar.maximum() > 0 ? bar.sizeHint().height() : 0));
}

RunPtr RunStrip::runOfTile(int row) const {
    return runToShow(groups_.at(static_cast<std::size_t>(row)), selection_.run(), selection_.reference());
}

void RunStrip::refresh(const Arrangement& arrangement) {
    const CaptureReport* report = selection_.report();
    const Subject subject{resultOfInterest(selection_.shown().get(), report, selection_.runFinding()),
                          selection_.reference(), report ? arrangementOf(report->capture, arrangement) : arrangement,
                          ThumbnailStyle::within(*this)};
    const auto isGone = [this](const RunPtr& run) { return std::ranges::count(selection_.runs(), run) == 0; };
    const auto hasLostRuns = [&](const RunGroup& group) { return std::ranges::any_of(group, isGone); };
    if (subject.result != subject_.result || std::ranges::any_of(groups_, hasLostRuns))
        groups_.clear();
    if (std::exchange(subject_, subject) != subject || groups_.empty())
        thumbnails_.clear();
    fill();
    groupAndDraw();
}

void RunStrip::fill() {
    const QSignalBlocker quiet(this);
    while (count() > static_cast<int>(groups_.size()))
        delete takeItem(count() - 1);
    for (int row = 0; const RunGroup& group : groups_) {
        QListWidgetItem* tile = row < count() ? item(row) : new QListWidgetItem(this);
        const auto found = thumbnails_.find(group.front());
        Thumbnail thumbnail = found == thumbnails_.end() ? Thumbnail{{}, "…"} : found->second;
        const bool isReference = std::ranges::count(group, selection_.reference()) > 0;
        if (isReference)
            thumbnail.summary = group.front()->outcome.finished() && subject_.result.test.empty()
                                    ? "reference"
                                    : "reference, " + thumbnail.summary;
        tile->setText(fromUtf8(describeRuns(group)) + "\n" + thumbnail.summary);
        tile->setData(Qt::DecorationRole, thumbnail.image);
        tile->setToolTip(plainTip(
            fromUtf8(explainRuns(group)) +
            (isReference ? "\n\nThe other runs are compared with this result."
                         : "\n\nThe map is coloured where this result differs from the reference. Shift+click makes "
                           "it the reference.") +
            (group.size() > 1 ? " Right-click to choose one of its runs." : "")));
        if (std::ranges::count(group, selection_.run()) > 0 && currentRow() != row) {
            setCurrentRow(row);
            scrollToItem(tile, PositionAtCenter);
        }
        ++row;
    }
}

RunStrip::Thumbnail RunStrip::thumbnailOf(const Run& run, const Subject& subject,
                                          const std::optional<sleuth::Shape>& shape, const std::stop_token& stop) {
    const Capture* capture = run.find(subject.result.capture);
    const Capture* reference = subject.reference->find(subject.result.capture);
    QImage image;
    std::uint64_t differing = 0;
    if (capture && reference) {
        const ValueDifference difference = compareBits(reference->value, capture->value);
        differing = difference.reshaped ? 0 : difference.elements.count();
        if (!difference.reshaped && capture->value.shape == shape && elementCount(capture->value.shape) > 0)
            image =
                drawThumbnail({capture->value.shape, subject.arrangement}, difference.elements, subject.style, stop);
    }
    return {image, fromUtf8(describeResult(run, *subject.reference, subject.result, differing))};
}

void RunStrip::groupAndDraw() {
    job_.cancel();
    if (!subject_.reference)
        return;
    const CaptureReport* report = selection_.report();
    const auto work = [this, runs = selection_.runs(), known = groups_, drawn = thumbnails_, subject = subject_,
                       shape = report ? std::optional(report->capture.value.shape)
                                      : std::nullopt](const std::stop_token& stop) -> LatestJob::Delivery {
        const std::vector<RunGroup> groups = groupRuns(runs, subject.result, known);
        std::map<RunPtr, Thumbnail> thumbnails = drawn;
        for (const RunGroup& group : groups)
            if (!stop.stop_requested() && !thumbnails.contains(group.front()))
                thumbnails[group.front()] = thumbnailOf(*group.front(), subject, shape, stop);
        return [this, groups, thumbnails] {
            groups_ = groups;
            thumbnails_ = thumbnails;
            fill();
        };
    };
    job_.start(work, [](const QString&) {}); // The strip stays blank, and the heatmap tells why.
}

void RunStrip::mousePressEvent(QMouseEvent* event) {
    const QModelIndex index = indexAt(event->pos());
    if (!index.isValid() || event->button() != Qt::LeftButton)
        return;
    if (event->modifiers().testFlag(Qt::ShiftModifier))
        selection_.showRuns(selection_.run(), runOfTile(index.row()));
    else
        QListWidget::mousePressEvent(event);
}

void RunStrip::contextMenuEvent(QContextMenuEvent* event) {
    const QModelIndex index = event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    if (!index.isValid())
        return;
    auto* menu = new QMenu(this);
    menu->setObjectName("runsOfTile");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    // Its runs may not be those of the next case.
    connect(&selection_, &Selection::changed, menu, &QMenu::close);
    menu->addAction("Make this the reference", this,
                    [this, run = runOfTile(index.row())] { selection_.showRuns(selection_.run(), run); });
    menu->addSeparator();
    for (const RunPtr& run : groups_.at(static_cast<std::size_t>(index.row())))
        menu->addAction(plainMenuText("Show " + fromUtf8(runLabel(*run))), this,
                        [this, run] { selection_.showRuns(run, selection_.reference()); });
    menu->popup(event->globalPos());
}

void RunStrip::wheelEvent(QWheelEvent* event) {
    QScrollBar* bar = horizontalScrollBar();
    bar->setValue(bar->value() - event->angleDelta().x() - event->angleDelta().y());
}

void RunStrip::changeEvent(QEvent* event) {
    QListWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        fitHeight();
        refresh(subject_.arrangement);
    }
}

} // namespace sleuth
