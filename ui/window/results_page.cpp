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
#include "ui/timeline/step_tree.h"
#include "ui/timeline/timeline_panel.h"
#include "ui/window/pane_filler.h"
#include "ui/window/scenario_title.h"

#include <QSettings>
#include <QSplitter>
#include <QTabWidget>
#include <QVBoxLayout>

namespace sleuth {
namespace {

constexpr int stepsTab = 1;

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
    : current_(current), title_(new ScenarioTitle), banner_(new VerdictBanner),
      timeline_(new TimelinePanel(current, *this)), details_(new DetailTabs(current)),
      heatmap_(new HeatmapPanel(current.selection)) {
    Selection& selection = current.selection;
    auto* findings = new FindingsPanel(selection);
    left_ = split("left", Qt::Vertical, {findings, makeLists()});
    right_ = split("right", Qt::Vertical, {details_, new ElementPanel(selection)});
    columns_ = split("columns", Qt::Horizontal, {left_, makeViews(), right_});
    rows_ = split("rows", Qt::Vertical, {timeline_, columns_});
    rows_->setStretchFactor(1, 1);
    filler_ = new PaneFiller(*rows_);
    for (QTabWidget* pane : std::initializer_list<QTabWidget*>{lists_, views_, details_})
        pane->setCornerWidget(filler_->makeButton(pane));
    timeline_->addButton(filler_->makeButton(timeline_));
    resetLayout();
    showTimeline();
    setFocusProxy(heatmap_);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 0);
    layout->setSpacing(4);
    layout->addWidget(title_);
    layout->addWidget(banner_);
    layout->addWidget(rows_, 1);

    connect(&current, &CurrentCase::changed, this, &ResultsPage::showStage);
    connect(&current, &CurrentCase::subjectReplaced, this, [this] {
        heatmap_->resetLayer();
        filler_->fill(nullptr);
    });
    connect(&current.stepBrowser, &StepBrowser::storyChanged, this, [this] {
        showTimeline();
        const auto& steps = current_.stepBrowser.steps();
        if (steps && steps->isOfModel() && !current_.selection.isChosenByUser())
            lists_->setCurrentIndex(stepsTab);
    });
    connect(&selection, &Selection::changed, this, &ResultsPage::showTimeline);
    connect(findings, &FindingsPanel::findingChosen, details_, &DetailTabs::showFinding);
    connect(title_, &ScenarioTitle::scenarioChosen, this, &ResultsPage::scenarioChosen);
    connect(banner_, &VerdictBanner::runWanted, this, &ResultsPage::runWanted);
    connect(banner_, &VerdictBanner::lineChosen, this, &ResultsPage::showLine);
    connect(timeline_, &TimelinePanel::lineChosen, this, &ResultsPage::showLine);
}

QWidget* ResultsPage::makeLists() {
    lists_ = new QTabWidget;
    lists_->setObjectName("lists");
    lists_->setDocumentMode(true);
    lists_->setTabToolTip(lists_->addTab(new CapturesPanel(current_.selection), "Tensors"),
                          "What the script printed, saved or still held at its end");
    lists_->setTabToolTip(lists_->addTab(new StepTree(current_.stepBrowser), "Steps"),
                          "Every operator and assignment of the run, in order. Pick one to see its result");
    return lists_;
}

void ResultsPage::showTimeline() {
    const auto& steps = current_.stepBrowser.steps();
    const bool hasSteps = steps && steps->size() > 1;
    // Beside a lesson, room is short, and the lesson says when to look at it.
    const bool wanted =
        hasSteps && ((!isNarrow_ && steps->isTelling()) || current_.selection.step() || !timeline_->isHidden());
    const bool appears = wanted && timeline_->isHidden();
    filler_->setWanted(timeline_, wanted);
    if (appears && !filler_->isFilled()) {
        const int height = std::max(std::min(timeline_->heightForWidth(rows_->width()), rows_->height() / 5),
                                    timeline_->minimumSizeHint().height());
        rows_->setSizes({height, rows_->height() - height - rows_->handleWidth()});
    }
    if (lists_->isTabVisible(stepsTab) != hasSteps)
        lists_->setTabVisible(stepsTab, hasSteps);
}

void ResultsPage::showLine(const SourceLine& at) {
    showSource();
    details_->showLine(at);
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
        if (filler_->isFilled())
            return filler_->setWanted(right_, view == 0);
        const QList<int> sizes = columns_->sizes();
        lent = view == 0 ? lent : sizes[2];
        filler_->setWanted(right_, view == 0);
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
        banner_->showVerdict(*current_.selection.found(), stage == CurrentCase::Stage::Concluded,
                             current_.hidesAnswers() ? VerdictBanner::Detail::VerdictAlone
                                                     : VerdictBanner::Detail::Whole);
    banner_->setRemark(current_.remark());
    title_->setScenario(current_.script.scenario());
}

QMenu* ResultsPage::heatmapMenu() const {
    return heatmap_->menu();
}

QMenu* ResultsPage::timelineMenu() const {
    return timeline_->menu();
}

QAction* ResultsPage::fillAction() const {
    return filler_->action();
}

void ResultsPage::showSource() {
    if (!details_->isVisibleTo(this))
        filler_->fill(nullptr);
    showPrints(false);
    details_->setCurrentIndex(0);
}

void ResultsPage::setNarrow(bool narrow) {
    if (std::exchange(isNarrow_, narrow) == narrow)
        return;
    filler_->fill(nullptr);
    showPrints(false);
    if (narrow)
        wideColumns_ = columns_->saveState();
    filler_->setWanted(left_, !narrow);
    if (narrow) // A lesson's fix is typed into the source.
        columns_->setSizes({0, 5200, 4800});
    else
        columns_->restoreState(wideColumns_);
    showTimeline();
}

void ResultsPage::resetLayout() {
    filler_->fill(nullptr);
    columns_->setSizes({1900, 5300, 2800});
    left_->setSizes({2800, 7200});
    right_->setSizes({6800, 3200});
}

void ResultsPage::restoreLayout() {
    for (QSplitter* splitter : {columns_, left_, right_})
        splitter->restoreState(QSettings().value("layout/" + splitter->objectName()).toByteArray());
}

void ResultsPage::rememberLayout() const {
    if (isNarrow_)
        return;
    filler_->fill(nullptr);
    views_->setCurrentIndex(0); // So that all three columns have their sizes.
    for (const QSplitter* splitter : {columns_, left_, right_})
        QSettings().setValue("layout/" + splitter->objectName(), splitter->saveState());
}

} // namespace sleuth
