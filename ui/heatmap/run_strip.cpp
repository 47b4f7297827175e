#include "ui/heatmap/run_strip.h"

#include "core/present/words/short_names.h"
#include "core/tensor/compare.h"
#include "ui/heatmap/cell_painter.h"
#include "ui/state/selection.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace sleuth {
namespace {

constexpr QSize thumbnailSize(72, 42);
constexpr int tileWidth = 114;
constexpr int tilePadding = 3;
constexpr int textLines = 3;
constexpr double smallestDot = 2;

/// Shortened until it wraps within the box: a path from its start, since it ends in its name, and else from its end.
QString fitted(const QString& text, const QRect& box, const QFontMetrics& metrics) {
    QString shown = text;
    for (int width = textLines * box.width(); width > 0; width -= metrics.averageCharWidth()) {
        shown = metrics.elidedText(text, text.contains('/') ? Qt::ElideLeft : Qt::ElideRight, width);
        if (box.contains(metrics.boundingRect(box, Qt::TextWordWrap, shown)))
            break;
    }
    return shown;
}

/// An item's text has three parts, a line each: the run's number, its conditions, and how it differs.
class TileDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {tileWidth, thumbnailSize.height() + textLines * option.fontMetrics.height() + 4 * tilePadding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected)) {
            const QColor highlight = option.palette.color(QPalette::Active, QPalette::Highlight);
            painter->setPen(highlight);
            painter->setBrush(blend(option.palette.color(QPalette::Base), highlight, 0.25));
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
        }
        const QStringList parts = index.data().toString().split('\n');
        const QRect box = option.rect.adjusted(tilePadding, tilePadding, -tilePadding, -tilePadding);
        painter->drawImage(QPoint(box.center().x() - thumbnailSize.width() / 2, box.top()),
                           index.data(Qt::DecorationRole).value<QImage>());
        const QRect below = box.adjusted(0, thumbnailSize.height() + tilePadding, 0, tilePadding);
        painter->setClipRect(below);
        painter->setPen(option.palette.color(QPalette::Text));
        const QRect words = below.adjusted(0, option.fontMetrics.height(), 0, 0);
        painter->drawText(words, Qt::AlignHCenter | Qt::TextWordWrap,
                          fitted(parts.value(1), words, option.fontMetrics));
        QFont bold = option.font;
        bold.setBold(true);
        painter->setFont(bold);
        painter->drawText(
            below, Qt::AlignHCenter,
            QFontMetrics(bold).elidedText(parts.value(0) + ": " + parts.value(2), Qt::ElideRight, box.width()));
        painter->restore();
    }
};

QImage drawDifferences(const Grid& grid, const ElementSet& elements, const QPalette& palette, double pixelRatio,
                       const std::stop_token& stop) {
    const Heatmap heatmap{
        std::make_shared<const Picture>(grid, markLayer({{elements, Shade::Differs}}, Shade::Same), stop)};
    if (stop.stop_requested())
        return {};
    QImage image(thumbnailSize * pixelRatio, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(Qt::transparent);
    Camera camera;
    camera.frame(grid.rows().length(), grid.columns().length());
    camera.setRoom(thumbnailSize.width(), thumbnailSize.height());
    const QPoint corner(qRound((thumbnailSize.width() - camera.columns().pixels()) / 2),
                        qRound((thumbnailSize.height() - camera.rows().pixels()) / 2));
    QPainter painter(&image);
    CellPainter(painter, heatmap, camera, corner, palette).paintCells(smallestDot);
    painter.end();
    return image;
}

QString differing(std::uint64_t count) {
    if (count < 2)
        return count == 0 ? "same" : "1 differs";
    if (count < 10'000)
        return QString::number(count) + " differ";
    return (count < 1'000'000 ? QString::number(count / 1000) + "k" : QString::number(count / 1'000'000) + "M") +
           " differ";
}

/// Of the finding's test, if it is about one: a suite finishes whatever its tests do.
QString endingOf(const Run& run, const RunFinding* finding) {
    if (const auto test = finding ? run.tests.find(finding->test) : run.tests.end(); test != run.tests.end())
        return fromUtf8(test->second.outcome);
    constexpr std::array words{"finished", "raised", "exited", "crashed", "timed out", "flooded"};
    return words.at(static_cast<std::size_t>(run.outcome.kind));
}

} // namespace

RunStrip::RunStrip(Selection& selection) : selection_(selection) {
    setObjectName("runs");
    setFlow(LeftToRight);
    setItemDelegate(new TileDelegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QFont small;
    small.setPointSizeF(small.pointSizeF() * 0.9);
    setFont(small);
    setFixedHeight(thumbnailSize.height() + textLines * fontMetrics().height() + 4 * tilePadding + 2 * frameWidth() +
                   horizontalScrollBar()->sizeHint().height());
    connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0)
            selection_.showRuns(selection_.runs().at(static_cast<std::size_t>(row)), selection_.reference());
    });
    connect(&selection, &Selection::runAdded, this, [this] { refresh(subject_.arrangement); });
}

void RunStrip::refresh(const Arrangement& arrangement) {
    const Subject subject{selection_.report() ? selection_.report()->capture.name : "", selection_.reference(),
                          arrangement, palette().color(QPalette::Base).rgb()};
    if (std::exchange(subject_, subject) != subject)
        thumbnailsByRun_.clear();
    fill();
    drawMissingThumbnails();
}

void RunStrip::fill() {
    const QSignalBlocker quiet(this);
    const std::vector<RunPtr>& runs = selection_.runs();
    while (count() > static_cast<int>(runs.size()))
        delete takeItem(count() - 1);
    for (int row = 0; const RunPtr& run : runs) {
        QListWidgetItem* tile = row < count() ? item(row) : new QListWidgetItem(this);
        const auto found = thumbnailsByRun_.find(run->number);
        const Thumbnail thumbnail = found == thumbnailsByRun_.end() ? Thumbnail{{}, "…"} : found->second;
        const RunFinding* ofRun = selection_.runFinding();
        const bool aboutCapture = run->outcome.finished() && selection_.report() && (!ofRun || ofRun->test.empty());
        const QString summary = run == selection_.reference() ? "reference"
                                : aboutCapture                ? thumbnail.summary
                                                              : endingOf(*run, ofRun);
        tile->setText(QString::number(run->number) + "\n" + fromUtf8(conditionsText(*run)) + "\n" + summary);
        tile->setData(Qt::DecorationRole, thumbnail.image);
        tile->setToolTip(plainTip(fromUtf8(runLabel(*run) + " " + describe(run->outcome)).left(300) + "\n" + summary +
                                  "\nClick to show it; Shift+click to make it the reference."));
        if (run == selection_.run() && currentRow() != row) {
            setCurrentRow(row);
            scrollToItem(tile, PositionAtCenter);
        }
        ++row;
    }
}

void RunStrip::drawMissingThumbnails() {
    job_.cancel();
    std::vector<RunPtr> missing = selection_.runs();
    std::erase_if(missing, [this](const RunPtr& run) { return thumbnailsByRun_.contains(run->number); });
    if (missing.empty() || !selection_.report())
        return;
    const auto draw = [this, missing, subject = subject_, shape = selection_.report()->capture.value.shape,
                       palette = palette(), ratio = devicePixelRatioF()](const std::stop_token& stop) {
        const Capture* reference = subject.reference->find(subject.capture);
        const auto thumbnailOf = [&](const Capture* capture) -> Thumbnail {
            if (!capture || !reference)
                return {{}, capture ? "captured" : "missing"};
            const ValueDifference difference = compareBits(reference->value, capture->value);
            if (difference.reshaped)
                return {{}, "reshaped"};
            const std::uint64_t count = difference.elements.count();
            const bool drawable = capture->value.shape == shape && elementCount(shape) > 0;
            return {drawable ? drawDifferences({shape, subject.arrangement}, difference.elements, palette, ratio, stop)
                             : QImage(),
                    differing(count)};
        };
        std::map<int, Thumbnail> drawn;
        for (const RunPtr& run : missing)
            if (!stop.stop_requested())
                drawn[run->number] = thumbnailOf(run->find(subject.capture));
        return LatestJob::Delivery([this, drawn] {
            thumbnailsByRun_.insert(drawn.begin(), drawn.end());
            fill();
        });
    };
    job_.start(draw, [](const QString&) {}); // The tiles stay blank, and the heatmap tells why.
}

void RunStrip::mousePressEvent(QMouseEvent* event) {
    const QModelIndex index = indexAt(event->pos());
    if (index.isValid() && (event->button() == Qt::RightButton || event->modifiers().testFlag(Qt::ShiftModifier)))
        selection_.showRuns(selection_.run(), selection_.runs().at(static_cast<std::size_t>(index.row())));
    else if (index.isValid())
        QListWidget::mousePressEvent(event);
}

void RunStrip::wheelEvent(QWheelEvent* event) {
    QScrollBar* bar = horizontalScrollBar();
    bar->setValue(bar->value() - event->angleDelta().x() - event->angleDelta().y());
}

void RunStrip::changeEvent(QEvent* event) {
    QListWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        refresh(subject_.arrangement);
}

} // namespace sleuth
