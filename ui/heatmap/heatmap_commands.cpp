#include "core/present/words/typed_text.h"
#include "ui/element/copy_value.h"
#include "ui/heatmap/heatmap_pane.h"
#include "ui/heatmap/heatmap_panel.h"
#include "ui/heatmap/heatmap_plot.h"
#include "ui/heatmap/layer_bar.h"
#include "ui/heatmap/slice_bar.h"
#include "ui/support/command.h"
#include "ui/support/dialogs.h"
#include "ui/support/plain_text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QInputDialog>
#include <QMenu>

namespace sleuth {
namespace {

constexpr double zoomStep = 1.5;
constexpr int runsWithKeys = 9;

} // namespace

void HeatmapPanel::addCommands() {
    const auto add = [this](const UserCommand& command, std::function<void()> perform) {
        menu_->addAction(addCommand(*this, command, std::move(perform)));
    };
    const auto zoom = [this](double factor) {
        return [this, factor] { main_->plot().moveCamera([&](Camera& camera) { camera.zoomBy(factor); }); };
    };
    add({"nextSuspect", "&Next marked cell", "F3", "Go to the next element with a finding", "arrow_forward"},
        [this] { goToSuspect(false); });
    add({"previousSuspect", "&Previous marked cell", "Shift+F3", "Go to the previous element with a finding",
         "arrow_back"},
        [this] { goToSuspect(true); });
    add({"goToIndex", "&Go to index…", "Ctrl+G", "Pick an element by its index"}, [this] { askForIndex(); });
    menu_->addSeparator();
    add({"zoomIn", "Zoom &in", "+; =", "Zoom in; so does the wheel", "zoom_in"}, zoom(zoomStep));
    add({"zoomOut", "Zoom &out", "-", "See more cells at once", "zoom_out"}, zoom(1 / zoomStep));
    add({"fit", "&Fit", "F", "Show the whole slice", "center_focus_strong"},
        [this] { main_->plot().moveCamera(&Camera::fit); });
    menu_->addSeparator();
    add({"nextLayer", "Next &layer", "L", "Change what the colours mean"}, [this] { layers_->cycleLayer(); });
    add({"nextMetric", "Next &metric", "Ctrl+Right", "Measure the difference another way"},
        [this] { layers_->cycleMetric(1); });
    add({"previousMetric", "Previous metric", "Ctrl+Left", "Measure the difference another way"},
        [this] { layers_->cycleMetric(-1); });
    add({"fitRange", "Fit range to this run", "N", "Spread the colours over this run's finite values"},
        [this] { fitRangeToRun(); });
    add({"resetRange", "&Reset range", "R", "Spread the colours over the reference run's finite values"},
        [this] { layers_->setScale(std::nullopt); });
    add({"swapRuns", "S&wap run and reference", "X", "Flip between the two runs"},
        [this] { selection_.showRuns(selection_.reference(), selection_.run()); });
    menu_->addSeparator();
    menu_->addMenu(slices_->axesMenu());
    add({"nextSlice", "Next slice", "]", "Step the innermost slider"}, [this] { slices_->step(1); });
    add({"previousSlice", "Previous slice", "[", "Step the innermost slider"}, [this] { slices_->step(-1); });
    menu_->addSeparator();
    menu_->addAction(addCopyValue(*this, selection_));
    add({"copyImage", "&Copy image", "Ctrl+Shift+C", "Copy the heatmap with its legend"},
        [this] { QGuiApplication::clipboard()->setImage(image()); });
    add({"saveImage", "&Save image…", "Ctrl+E", "Save the heatmap with its legend as a PNG"}, [this] { saveImage(); });
    addRunKeys();
    addArrowKeys();
}

void HeatmapPanel::addRunKeys() {
    for (int number = 1; number <= runsWithKeys; ++number) {
        for (const bool asReference : {false, true}) {
            const QString key = (asReference ? "Shift+" : "") + QString::number(number);
            addCommand(*this, {.keys = key}, [this, number, asReference] {
                const auto run = std::ranges::find(selection_.runs(), number, &Run::number);
                if (run != selection_.runs().end())
                    selection_.showRuns(asReference ? selection_.run() : *run,
                                        asReference ? *run : selection_.reference());
            });
        }
    }
}

void HeatmapPanel::addArrowKeys() {
    for (const auto& [key, step] :
         {std::pair("Left", QPoint(-1, 0)), {"Right", {1, 0}}, {"Up", {0, -1}}, {"Down", {0, 1}}}) {
        addCommand(*sheet_, {.keys = key}, [this, step = step] {
            const Heatmap& heatmap = main_->plot().heatmap();
            if (const auto element = selection_.element(); element && heatmap.causes)
                selection_.pick(heatmap.causes->grid().neighbour(*element, step.y(), step.x()));
        });
    }
}

void HeatmapPanel::goToSuspect(bool backwards) {
    if (const auto suspect = nextSuspect(selection_.suspects(), selection_.element(), backwards))
        selection_.goTo(*suspect);
}

void HeatmapPanel::askForIndex() {
    const Shape shape = selection_.report()->capture.value.shape;
    QString prompt = "An index into " + fromUtf8(shapeText(shape)) + ":";
    QString text = fromUtf8(indexText(shape, selection_.element().value_or(0)));
    for (bool accepted = true; accepted; prompt = "That is no element of " + fromUtf8(shapeText(shape)) + ":") {
        text = QInputDialog::getText(this, "Go to index", prompt, QLineEdit::Normal, text, &accepted);
        // Results may have arrived while the dialog was open.
        if (!selection_.report() || selection_.report()->capture.value.shape != shape)
            return;
        if (const auto element = parseIndex(shape, text.toStdString()); element && accepted)
            return selection_.goTo(*element);
    }
}

void HeatmapPanel::fitRangeToRun() {
    const auto fit = [this, wanted = request()](const std::stop_token&) -> LatestJob::Delivery {
        const Capture* capture = wanted.run->find(wanted.report->capture.name);
        return [this, scale = capture ? std::optional(fitScale(capture->value, wanted.part)) : std::nullopt] {
            layers_->setScale(scale);
        };
    };
    fitting_.start(fit, [this](const QString& why) { showProblem(this, why); });
}

void HeatmapPanel::saveImage() {
    const QImage picture = image();
    const QString path = askWhereToSave(this, "Save the heatmap", "heatmap.png");
    if (!path.isEmpty() && !picture.save(path, "PNG"))
        showProblem(this, path + " cannot be written.");
}

} // namespace sleuth
