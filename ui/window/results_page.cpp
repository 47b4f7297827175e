#include "ui/window/results_page.h"

#include "core/prints/overview.h"
#include "ui/element/element_panel.h"
#include "ui/heatmap/heatmap_panel.h"
#include "ui/panels/captures_panel.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/verdict_banner.h"
#include "ui/prints/prints_panel.h"
#include "ui/source/detail_tabs.h"
#include "ui/state/current_case.h"
#include "ui/support/plain_text.h"

#include <QLabel>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>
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

ResultsPage::ResultsPage(CurrentCase& current)
    : current_(current), title_(plainLabel("scenarioTitle")), banner_(new VerdictBanner),
      heatmap_(new HeatmapPanel(current.selection)) {
    Selection& selection = current.selection;
    auto* findings = new FindingsPanel(selection);
    auto* tabs = new DetailTabs(current);
    left_ = split("left", Qt::Vertical, {findings, new CapturesPanel(selection)});
    right_ = split("right", Qt::Vertical, {tabs, new ElementPanel(selection)});
    columns_ = split("columns", Qt::Horizontal, {left_, makeViews(), right_});
    resetLayout();
    setFocusProxy(heatmap_);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 0);
    layout->addWidget(title_);
    layout->addWidget(banner_);
    layout->addWidget(columns_, 1);

    connect(&current, &CurrentCase::changed, this, &ResultsPage::showStage);
    connect(findings, &FindingsPanel::findingChosen, tabs, &DetailTabs::showFinding);
}

QWidget* ResultsPage::makeViews() {
    views_ = new QTabWidget;
    views_->setObjectName("views");
    views_->setDocumentMode(true);
    views_->addTab(heatmap_, "Heatmap");
    views_->addTab(new PrintsPanel(current_.selection, [this] { return current_.ranHere(); }), "Prints");
    views_->setTabToolTip(1, "The capture as each printer shows it, and what each print hides");
    // Prints take the third column's room too, and leave the first as it is.
    connect(views_, &QTabWidget::currentChanged, this, [this, lent = 0](int view) mutable {
        const QList<int> sizes = columns_->sizes();
        lent = view == 0 ? lent : sizes[2];
        right_->setHidden(view != 0);
        columns_->setSizes({sizes[0], sizes[1] + (view == 0 ? -1 : 1) * (lent + columns_->handleWidth()), lent});
    });
    connect(&current_.selection, &Selection::changed, this, [this](Selection::Scope scope) {
        const CasePtr& found = current_.selection.found();
        if (scope == Selection::Scope::Case && found && found->complete && isAboutPrints(found->scenario))
            showPrints(true);
    });
    connect(&current_, &CurrentCase::changed, this, [this] {
        if (current_.stage() == CurrentCase::Stage::NotRun)
            showPrints(false);
    });
    return views_;
}

void ResultsPage::showPrints(bool prints) {
    views_->setCurrentIndex(prints ? 1 : 0);
}

void ResultsPage::showStage() {
    const CurrentCase::Stage stage = current_.stage();
    if (stage == CurrentCase::Stage::NotRun)
        current_.comparesFiles() ? banner_->showNoFiles() : banner_->showNotRun();
    else if (stage == CurrentCase::Stage::Reading)
        banner_->showReading();
    else if (stage == CurrentCase::Stage::Running)
        banner_->showRunning();
    else
        banner_->showVerdict(*current_.selection.found(), stage == CurrentCase::Stage::Concluded);
    banner_->setRemark(current_.remark());
    const Scenario& scenario = current_.script.scenario();
    title_->setText(fromUtf8(scenario.title + (scenario.link.empty() ? "" : "   " + scenario.link)));
    title_->setVisible(!scenario.title.empty());
}

QMenu* ResultsPage::heatmapMenu() const {
    return heatmap_->menu();
}

void ResultsPage::showSource() {
    showPrints(false);
    right_->findChild<QTabWidget*>("tabs")->setCurrentIndex(0);
}

void ResultsPage::setNarrow(bool narrow) {
    if (narrow == left_->isHidden())
        return;
    showPrints(false);
    if (narrow)
        wideColumns_ = columns_->saveState();
    left_->setHidden(narrow);
    if (!narrow)
        columns_->restoreState(wideColumns_);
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
    if (left_->isHidden())
        return;
    views_->setCurrentIndex(0); // So that all three columns have their sizes.
    for (const QSplitter* splitter : {columns_, left_, right_})
        QSettings().setValue("layout/" + splitter->objectName(), splitter->saveState());
}

} // namespace sleuth
