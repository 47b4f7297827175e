#include "ui/heatmap/heatmap_pane.h"

#include "core/present/heatmap/expected_layer.h"
#include "ui/heatmap/heatmap_plot.h"
#include "ui/heatmap/legend.h"
#include "ui/support/plain_text.h"

#include <QLabel>
#include <QTimer>
#include <QVBoxLayout>

namespace sleuth {
namespace {

constexpr int noticeableMilliseconds = 250;

} // namespace

HeatmapPane::HeatmapPane(const QString& name)
    : caption_(plainLabel(name + "Caption")), plot_(new HeatmapPlot), legend_(new Legend) {
    plot_->setObjectName(name);
    legend_->setObjectName(name + "Legend");
    setFrameShape(QFrame::StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    caption_->setContentsMargins(8, 6, 8, 0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(caption_);
    layout->addWidget(plot_, 1);
    layout->addWidget(legend_);
}

void HeatmapPane::request(const HeatmapRequest& request) {
    const QString name = fromUtf8(request.report->capture.name);
    if (name != name_)
        display({}, "Drawing…");
    name_ = name;
    QTimer::singleShot(noticeableMilliseconds, this, [this, old = std::weak_ptr(plot_->heatmap().picture)] {
        if (const Heatmap& shown = plot_->heatmap(); shown.picture && shown.picture == old.lock())
            caption_->setText("Drawing… This is still " + fromUtf8(shown.caption));
    });
    job_.start(
        [this, request](const std::stop_token& stop) -> LatestJob::Delivery {
            return [this, heatmap = makeHeatmap(request, stop), expected = isExpectedRun(*request.reference)] {
                display(heatmap, {}, expected);
                emit ready();
            };
        },
        [this](const QString& why) { display({}, "Nothing to draw: " + why + "."); });
}

void HeatmapPane::showNothing(const QString& why) {
    job_.cancel();
    name_.clear();
    display({}, why);
}

void HeatmapPane::display(const Heatmap& heatmap, const QString& whyEmpty, bool againstExpected) {
    caption_->setText(fromUtf8(heatmap.caption));
    plot_->setHeatmap(heatmap, whyEmpty);
    legend_->explain(heatmap, againstExpected);
}

} // namespace sleuth
