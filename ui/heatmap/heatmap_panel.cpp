#include "ui/heatmap/heatmap_panel.h"

#include "core/present/heatmap/expected_layer.h"
#include "core/present/words/short_names.h"
#include "core/present/words/summary.h"
#include "ui/heatmap/heatmap_pane.h"
#include "ui/heatmap/heatmap_plot.h"
#include "ui/heatmap/histogram_view.h"
#include "ui/heatmap/layer_bar.h"
#include "ui/heatmap/run_strip.h"
#include "ui/heatmap/slice_bar.h"
#include "ui/support/plain_text.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace sleuth {
namespace {

/// Large enough for a value.
constexpr double closeUpCell = 44;

} // namespace

HeatmapPanel::HeatmapPanel(Selection& selection)
    : selection_(selection), title_(heading({})), layers_(new LayerBar), histogram_(new HistogramView),
      slices_(new SliceBar), sheet_(new QWidget), main_(new HeatmapPane("heatmap")),
      reference_(new HeatmapPane("referenceHeatmap")), strip_(new RunStrip(selection)),
      menu_(new QMenu("Heat&map", this)) {
    title_->setObjectName("heatmapTitle");
    setFocusProxy(&main_->plot());
    addCommands();
    layOut();

    for (const auto& [pane, twin] : {std::pair(main_, reference_), std::pair(reference_, main_)}) {
        HeatmapPlot* plot = &pane->plot();
        connect(plot, &HeatmapPlot::elementClicked, &selection, &Selection::pick);
        connect(plot, &HeatmapPlot::cameraMoved, this,
                [plot, other = &twin->plot()] { other->follow(plot->camera()); });
        plot->installEventFilter(this);
        plot->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(plot, &QWidget::customContextMenuRequested, this,
                [this, plot](QPoint point) { menu_->popup(plot->mapToGlobal(point)); });
    }
    connect(main_, &HeatmapPane::ready, this, [this] {
        const auto& scale = main_->plot().heatmap().picture->layer().scale;
        if (scale && layers_->showsValues()) {
            layers_->showScale(*scale);
            histogram_->count(request(), *scale);
        }
        revealElement();
    });
    connect(reference_, &HeatmapPane::ready, this, [this] { reference_->plot().follow(main_->plot().camera()); });
    connect(layers_, &LayerBar::chosen, this, &HeatmapPanel::draw);
    connect(histogram_, &HistogramView::rangeChosen, layers_, &LayerBar::setScale);
    connect(slices_, &SliceBar::arranged, this, &HeatmapPanel::draw);
    connect(&selection, &Selection::changed, this, &HeatmapPanel::follow);
    connect(&selection, &Selection::closeUpWanted, this, [this] {
        pendingReveal_ = closeUpCell;
        revealElement();
    });
    follow(Selection::Scope::Case);
}

void HeatmapPanel::layOut() {
    auto* controls = new QHBoxLayout;
    controls->setSpacing(0);
    controls->addWidget(layers_);
    // Where room is short it gives way, since the caption has the name too.
    title_->setWordWrap(false);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    title_->setContentsMargins(8, 0, 4, 0);
    controls->addWidget(title_, 1);
    for (const char* name : {"previousSuspect", "nextSuspect", "zoomOut", "zoomIn", "fit"}) {
        auto* button = new QToolButton;
        button->setDefaultAction(findChild<QAction*>(name));
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::NoFocus);
        controls->addWidget(button);
    }
    auto* axes = new QToolButton;
    axes->setDefaultAction(slices_->axesMenu()->menuAction());
    axes->defaultAction()->setToolTip("Put each axis on the rows, the columns or a slider");
    axes->setPopupMode(QToolButton::InstantPopup);
    axes->setAutoRaise(true);
    controls->addWidget(axes);

    auto* panes = new QHBoxLayout(sheet_);
    panes->setContentsMargins(0, 0, 0, 0);
    panes->setSpacing(4);
    panes->addWidget(reference_, 1);
    panes->addWidget(main_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addLayout(controls);
    auto* range = new QHBoxLayout;
    range->addWidget(layers_->rangeFields());
    range->addWidget(histogram_, 1);
    layout->addLayout(range);
    layout->addWidget(slices_);
    layout->addWidget(sheet_, 1);
    layout->addWidget(strip_);
}

void HeatmapPanel::follow(Selection::Scope scope) {
    const CaptureReport* report = selection_.report();
    if (scope >= Selection::Scope::Capture) {
        fitting_.cancel();
        title_->setText(report ? fromUtf8(shortName(report->capture.name)) + "  " +
                                     fromUtf8(typeText(report->capture.value))
                               : "Heatmap");
        title_->setToolTip(report ? plainTip(fromUtf8(report->capture.name + "\n" + howCaptured(report->capture)))
                                  : QString());
        layers_->setCapture(selection_.shown().get(), report);
        slices_->setTensor(report ? report->capture.value.shape : Shape(), selection_.suspects());
        for (QAction* action : actions())
            action->setEnabled(report != nullptr);
        for (const char* name : {"previousSuspect", "nextSuspect"})
            findChild<QAction*>(name)->setEnabled(!selection_.suspects().empty());
    }
    const auto element = selection_.element();
    const bool elementMoved = scope != Selection::Scope::Runs;
    const bool sliced = elementMoved && element && slices_->bringIntoView(*element);
    main_->plot().setPicked(element);
    reference_->plot().setPicked(element);
    if (elementMoved)
        pendingReveal_ = 0;
    if (sliced || scope >= Selection::Scope::Runs)
        draw();
    else
        revealElement();
}

HeatmapRequest HeatmapPanel::request() const {
    HeatmapRequest request{.found = selection_.shown(),
                           .report = selection_.report(),
                           .arrangement = slices_->arrangement(),
                           .run = selection_.run(),
                           .reference = selection_.reference()};
    layers_->describe(request);
    if (request.report && layers_->isAgainstExpected())
        request.reference = expectedAsRun(*request.report);
    if (peeking_ && !layers_->isSideBySide()) {
        request.run = request.reference;
        if (request.kind != LayerKind::Cause)
            request.kind = LayerKind::Values;
    }
    return request;
}

bool HeatmapPanel::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    const bool isKey = type == QEvent::KeyPress || type == QEvent::KeyRelease || type == QEvent::ShortcutOverride;
    if (isKey || type == QEvent::FocusOut) {
        // Any other key ends it: then Shift was part of a shortcut.
        const auto* key = isKey && type != QEvent::KeyRelease ? static_cast<QKeyEvent*>(event) : nullptr;
        const bool peeking = key && key->key() == Qt::Key_Shift && !key->modifiers().testFlag(Qt::ControlModifier);
        if (std::exchange(peeking_, peeking) != peeking)
            draw();
    }
    return QWidget::eventFilter(watched, event);
}

void HeatmapPanel::draw() {
    const bool twoPanes = selection_.report() && layers_->isSideBySide();
    histogram_->clear();
    histogram_->setVisible(selection_.report() && layers_->showsValues());
    HeatmapRequest wanted = request();
    if (wanted.report)
        main_->request(wanted);
    else if (selection_.step())
        main_->showNothing(selection_.step()->absence);
    else
        main_->showNothing(wanted.run ? "No tensor was captured." : "Captured tensors appear here.");
    wanted.run = wanted.reference;
    if (twoPanes)
        reference_->request(wanted);
    else
        reference_->showNothing({});
    reference_->setVisible(twoPanes);

    strip_->setHidden(selection_.step() && selection_.story().timeline->referenceRun == 0);
    strip_->refresh(slices_->arrangement());
}

void HeatmapPanel::revealElement() {
    const Heatmap& heatmap = main_->plot().heatmap();
    const auto element = selection_.element();
    const auto cell = heatmap.causes && element ? heatmap.causes->grid().cellOf(*element) : std::nullopt;
    if (cell && pendingReveal_) {
        const double size = *std::exchange(pendingReveal_, std::nullopt);
        main_->plot().moveCamera([&](Camera& camera) { camera.reveal(*cell, size); });
    }
}

void HeatmapPanel::resetLayer() {
    layers_->reset();
}

QImage HeatmapPanel::image() const {
    return sheet_->grab().toImage();
}

} // namespace sleuth
