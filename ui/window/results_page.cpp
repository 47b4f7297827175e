#include "ui/window/results_page.h"

#include "ui/element/element_panel.h"
#include "ui/heatmap/heatmap_panel.h"
#include "ui/panels/captures_panel.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/verdict_banner.h"
#include "ui/source/detail_tabs.h"
#include "ui/state/inquiry.h"
#include "ui/support/plain_text.h"

#include <QLabel>
#include <QSettings>
#include <QSplitter>
#include <QVBoxLayout>

namespace sleuth {
namespace {

QSplitter* split(const QString& name, Qt::Orientation orientation, std::initializer_list<QWidget*> parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setHandleWidth(8);
    for (QWidget* part : parts)
        splitter->addWidget(part);
    return splitter;
}

} // namespace

ResultsPage::ResultsPage(Inquiry& inquiry)
    : inquiry_(inquiry), title_(plainLabel("scenarioTitle")), banner_(new VerdictBanner),
      heatmap_(new HeatmapPanel(inquiry.selection)) {
    Selection& selection = inquiry.selection;
    auto* findings = new FindingsPanel(selection);
    auto* tabs = new DetailTabs(inquiry);
    left_ = split("left", Qt::Vertical, {findings, new CapturesPanel(selection)});
    right_ = split("right", Qt::Vertical, {tabs, new ElementPanel(selection)});
    columns_ = split("columns", Qt::Horizontal, {left_, heatmap_, right_});
    resetLayout();
    setFocusProxy(heatmap_);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 0);
    layout->addWidget(title_);
    layout->addWidget(banner_);
    layout->addWidget(columns_, 1);

    connect(&inquiry, &Inquiry::changed, this, &ResultsPage::showStage);
    connect(findings, &FindingsPanel::findingChosen, tabs, &DetailTabs::showFinding);
}

void ResultsPage::showStage() {
    const Inquiry::Stage stage = inquiry_.stage();
    if (stage == Inquiry::Stage::NotRun)
        banner_->showNotRun();
    else if (stage == Inquiry::Stage::Running)
        banner_->showRunning();
    else
        banner_->showVerdict(*inquiry_.selection.found(), stage == Inquiry::Stage::Concluded);
    banner_->setRemark(inquiry_.remark());
    const Scenario& scenario = inquiry_.script.scenario();
    title_->setText(fromUtf8(scenario.title + (scenario.link.empty() ? "" : "   " + scenario.link)));
    title_->setVisible(!scenario.title.empty());
}

QMenu* ResultsPage::heatmapMenu() const {
    return heatmap_->menu();
}

void ResultsPage::resetLayout() {
    columns_->setSizes({3000, 4950, 4550});
    left_->setSizes({5500, 4500});
    right_->setSizes({5900, 4100});
}

void ResultsPage::restoreLayout() {
    for (QSplitter* splitter : {columns_, left_, right_})
        splitter->restoreState(QSettings().value("layout/" + splitter->objectName()).toByteArray());
}

void ResultsPage::rememberLayout() const {
    for (const QSplitter* splitter : {columns_, left_, right_})
        QSettings().setValue("layout/" + splitter->objectName(), splitter->saveState());
}

} // namespace sleuth
