#include "ui/heatmap/heatmap_plot.h"

#include "ui/heatmap/cell_painter.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QApplication>
#include <QToolTip>

#define signals Q_SIGNALS // QCustomPlot needs the keyword.
#include <qcustomplot.h>

namespace sleuth {
namespace {

constexpr double notchesToDouble = 8;
constexpr int anglePerNotch = 120;
constexpr int padding = 8;
constexpr double smallestAimedCell = 2;
/// The width of a table's column, in heights of a line.
constexpr int linesAcrossColumn = 8;
constexpr std::uint64_t mostLabelsMeasured = 100;

/// `nameOf` may replace a tick's number.
void label(QCPAxis& axis, const Lane& lane, const LaneView& view, const QString& title, double labelPixels,
           const QPalette& palette, const std::function<QString(const Lane::Tick&)>& nameOf) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const Lane::Tick& tick : lane.ticks(view.first, view.last, labelPixels / view.cellSize))
        ticker->addTick(static_cast<double>(tick.position) + 0.5, nameOf(tick));
    axis.setTicker(ticker);
    axis.setRange(view.first, view.last);
    axis.setLabel(title);
    axis.setVisible(!title.isEmpty());
    axis.setTickPen(faintInk(palette));
    axis.setTickLabelColor(faintInk(palette));
    axis.setTickLabelFont(axis.parentPlot()->font());
    axis.setLabelFont(axis.parentPlot()->font());
    axis.setLabelColor(faintInk(palette));
}

} // namespace

/// QCPColorMap drops cells when it shrinks and stores a double for each, so the cells are drawn here.
class HeatmapPlot::Cells : public QCPLayerable {
public:
    explicit Cells(HeatmapPlot& owner) : QCPLayerable(owner.plot_), owner_(owner) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }

    void draw(QCPPainter* painter) override {
        const Heatmap& heatmap = owner_.heatmap_;
        if (!heatmap.picture) {
            painter->setPen(faintInk(owner_.palette()));
            painter->setFont(owner_.font());
            painter->drawText(owner_.rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap,
                              owner_.whyEmpty_);
            return;
        }
        CellPainter cells(*painter, heatmap, owner_.camera_, owner_.cells_.topLeft(), owner_.palette());
        cells.paintCells();
        cells.paintOutlines();
        if (owner_.picked_ && heatmap.causes)
            if (const auto cell = heatmap.picture->grid().cellOf(*owner_.picked_))
                cells.paintCursor(*cell);
    }

private:
    HeatmapPlot& owner_;
};

HeatmapPlot::HeatmapPlot() : plot_(new QCustomPlot(this)) {
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(140, 100);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->axisRect()->setAutoMargins(QCP::msNone);
    plot_->axisRect()->setMinimumSize(1, 1);
    plot_->xAxis->setVisible(false);
    plot_->yAxis->setRangeReversed(true);
    for (QCPAxis* axis : {plot_->xAxis2, plot_->yAxis}) {
        axis->grid()->setVisible(false);
        axis->setBasePen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLength(0, 3);
        axis->setTickLabelPadding(3);
        axis->setLabelPadding(3);
    }
    new Cells(*this); // The plot owns it.
    connect(plot_, &QCustomPlot::beforeReplot, this, &HeatmapPlot::layOut);
}

void HeatmapPlot::setHeatmap(Heatmap heatmap, const QString& whyEmpty) {
    heatmap_ = std::move(heatmap);
    whyEmpty_ = whyEmpty;
    setAccessibleDescription(whyEmpty);
    if (heatmap_.picture)
        camera_.frame(heatmap_.picture->grid().rows().length(), heatmap_.picture->grid().columns().length());
    refresh();
}

void HeatmapPlot::setPicked(std::optional<std::uint64_t> element) {
    picked_ = element;
    refresh();
}

void HeatmapPlot::follow(const Camera& camera) {
    camera_ = camera;
    setHeatmap(heatmap_, whyEmpty_);
}

void HeatmapPlot::moveCamera(const std::function<void(Camera&)>& move) {
    move(camera_);
    refresh();
    emit cameraMoved();
}

void HeatmapPlot::refresh() {
    layOut();
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void HeatmapPlot::drawFrame() {
    plot_->replot(QCustomPlot::rpImmediateRefresh);
}

void HeatmapPlot::layOut() {
    plot_->setBackground(palette().color(QPalette::Base));
    plot_->setBufferDevicePixelRatio(devicePixelRatioF());
    if (!heatmap_.picture) {
        plot_->xAxis2->setVisible(false);
        plot_->yAxis->setVisible(false);
        return;
    }
    const Grid& grid = heatmap_.picture->grid();
    const auto widestLabel = [&](const Lane& lane) {
        return fontMetrics().horizontalAdvance(fromUtf8(lane.labelAt(lane.length() - 1)));
    };
    const Capture* column = heatmap_.column.get();
    const auto number = [](const Lane::Tick& tick) { return fromUtf8(tick.label); };
    const auto rowName = [&](const Lane::Tick& tick) {
        const auto label = column ? rowLabelOf(*column, grid.indexAt({tick.position, 0}).value_or(0)) : std::nullopt;
        return label ? fontMetrics().elidedText(fromUtf8(*label).simplified(), Qt::ElideMiddle, width() / 4)
                     : number(tick);
    };
    int rowLabelWidth = column ? 0 : widestLabel(grid.rows());
    for (std::uint64_t row = 0; column && row < std::min(grid.rows().length(), mostLabelsMeasured); ++row)
        rowLabelWidth = std::max(rowLabelWidth, fontMetrics().horizontalAdvance(rowName({row})));
    const int line = fontMetrics().height();
    const QRect room =
        rect().adjusted(rowLabelWidth + line + 2 * padding, 2 * line + 2 * padding, -2 * padding, -padding);
    camera_.setRoom(room.width(), room.height());
    const bool isUpright = column && grid.columns().length() == 1;
    camera_.widenCells(isUpright ? linesAcrossColumn * line : 0);
    const LaneView rows = camera_.rows();
    const LaneView columns = camera_.columns();
    cells_ = QRect(0, 0, qRound(columns.pixels()), qRound(rows.pixels()));
    cells_.moveCenter(room.center());
    plot_->axisRect()->setMargins(
        {cells_.left(), cells_.top(), rect().right() - cells_.right(), rect().bottom() - cells_.bottom()});
    QString rowsTitle = fromUtf8(grid.titleOf(AxisPlace::On::Rows));
    QString columnsTitle = fromUtf8(grid.titleOf(AxisPlace::On::Columns));
    if (column && column->labels) {
        const QString name = fromUtf8(column->labels->column).simplified();
        rowsTitle = isUpright ? "row" : "first row of the line";
        columnsTitle = (name.isEmpty() ? "values" : "column " + name) + (isUpright ? "" : ", wrapped into lines");
    }
    label(*plot_->yAxis, grid.rows(), rows, rowsTitle, (column ? 1 : 1.4) * line, palette(), rowName);
    label(*plot_->xAxis2, grid.columns(), columns, columnsTitle, widestLabel(grid.columns()) + 2 * padding, palette(),
          number);
    plot_->xAxis2->setTickLabels(!isUpright);
    for (QCPAxis* axis : {plot_->xAxis2, plot_->yAxis}) {
        axis->setTickLabelFont(font());
        axis->setLabelFont(font());
    }
}

QStringList HeatmapPlot::axisLabels() const {
    QStringList labels;
    for (const QCPAxis* axis : {plot_->yAxis, plot_->xAxis2})
        labels << axis->label() << (axis->tickLabels() ? axis->tickVectorLabels() : QStringList());
    return labels;
}

std::optional<std::uint64_t> HeatmapPlot::elementAt(QPointF point) const {
    if (!heatmap_.picture || !QRectF(cells_).contains(point))
        return std::nullopt;
    const auto positionIn = [](const LaneView& lane, double pixels) {
        return static_cast<std::uint64_t>(lane.first + pixels / lane.cellSize);
    };
    CellPosition cell{positionIn(camera_.rows(), point.y() - cells_.top()),
                      positionIn(camera_.columns(), point.x() - cells_.left())};
    // Nobody can hit a cell that is smaller than a pixel, so a suspect nearby is taken instead.
    if (heatmap_.causes && std::min(camera_.rows().cellSize, camera_.columns().cellSize) < smallestAimedCell) {
        const auto blockAt = [](const LaneView& lane, std::uint64_t position) {
            const int shift = lane.blocks(CellPainter::smallestOutlinedBox).shift;
            return Blocks{position >> shift, 1, shift};
        };
        const Blocks row = blockAt(camera_.rows(), cell.row);
        const Blocks column = blockAt(camera_.columns(), cell.column);
        if (heatmap_.causes->reduce(row, column).front() >= Shade::Noted)
            cell = heatmap_.causes->worstCellIn(row, column);
    }
    return heatmap_.picture->grid().indexAt(cell);
}

std::optional<QPoint> HeatmapPlot::pointOf(std::uint64_t element) const {
    const auto cell = heatmap_.picture ? heatmap_.picture->grid().cellOf(element) : std::nullopt;
    if (!cell)
        return std::nullopt;
    const auto pixelsTo = [](const LaneView& lane, std::uint64_t position) {
        return static_cast<int>((static_cast<double>(position) + 0.5 - lane.first) * lane.cellSize);
    };
    return cells_.topLeft() + QPoint(pixelsTo(camera_.columns(), cell->column), pixelsTo(camera_.rows(), cell->row));
}

bool HeatmapPlot::event(QEvent* event) {
    if (event->type() == QEvent::Resize) {
        plot_->setGeometry(rect());
    } else if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        refresh();
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        std::string tip;
        if (const auto element = elementAt(help->pos())) {
            const Picture& picture = *heatmap_.picture;
            tip = (heatmap_.column ? elementText(*heatmap_.column, *element)
                                   : indexText(picture.grid().shape(), *element)) +
                  "  " + (picture.layer().text ? picture.layer().text(*element) : "");
        }
        QToolTip::showText(help->globalPos(), tip.empty() ? QString() : plainTip(fromUtf8(tip)), this);
        return true;
    }
    return QWidget::event(event);
}

void HeatmapPlot::mousePressEvent(QMouseEvent* event) {
    lastMouse_ = event->position();
    dragging_ = false;
}

void HeatmapPlot::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - lastMouse_;
    dragging_ |= moved.manhattanLength() >= QApplication::startDragDistance();
    if (!dragging_)
        return;
    lastMouse_ = event->position();
    moveCamera([&](Camera& camera) { camera.panBy(moved.x(), moved.y()); });
}

void HeatmapPlot::mouseReleaseEvent(QMouseEvent* event) {
    const auto element = elementAt(event->position());
    if (element && !dragging_ && event->button() == Qt::LeftButton && heatmap_.causes)
        emit elementClicked(*element);
}

void HeatmapPlot::wheelEvent(QWheelEvent* event) {
    const double factor = std::exp2(event->angleDelta().y() / (anglePerNotch * notchesToDouble));
    const QPointF anchor = event->position() - QRectF(cells_).center();
    moveCamera([&](Camera& camera) { camera.zoomBy(factor, anchor.x(), anchor.y()); });
}

} // namespace sleuth
