#include "ui/main_window.h"

#include "ui/heatmap/heatmap_pane.h"
#include "ui/panels/captures_panel.h"
#include "ui/panels/verdict_banner.h"
#include "ui/support/plain_text.h"

#include <QFileDialog>
#include <QMenu>
#include <QSplitter>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace sleuth {

MainWindow::MainWindow() : banner_(new VerdictBanner) {
    auto* heatmap = new HeatmapPane("heatmap");
    auto* columns = new QSplitter;
    columns->addWidget(new CapturesPanel(selection_));
    columns->addWidget(heatmap);
    columns->setSizes({380, 900});
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->addWidget(banner_);
    layout->addWidget(columns, 1);
    addToolbar();
    banner_->showNotRun();
    resize(1280, 800);

    connect(&selection_, &Selection::changed, this, [this, heatmap] {
        if (const CaptureReport* report = selection_.report()) {
            const Shape& shape = report->capture.value.shape;
            const auto element = selection_.element();
            heatmap->request(
                {selection_.found(), report,
                 element ? slicedAt(defaultArrangement(shape), shape, *element) : defaultArrangement(shape),
                 LayerKind::Cause, selection_.run(), selection_.reference()});
        } else {
            heatmap->showNothing("No captures.");
        }
    });
    connect(&investigator_, &Investigator::progressed, this,
            [this](const Progress& progress) { statusBar()->showMessage(fromUtf8(progress.stage)); });
    connect(&investigator_, &Investigator::foundSoFar, this, [this](const CasePtr& found) {
        banner_->showVerdict(*found, false);
        selection_.setCase(found);
    });
    connect(&investigator_, &Investigator::concluded, this, [this](const CasePtr& found) {
        banner_->showVerdict(*found, true);
        selection_.setCase(found);
        statusBar()->showMessage(fromUtf8(describe(found->environment)));
    });
}

void MainWindow::addToolbar() {
    QToolBar* bar = addToolBar("Run");
    const auto openScenario = [this](const std::string& name) { open({.scenario = name, .python = request_.python}); };
    bar->addAction("Open…", QKeySequence::Open, this, [this, openScenario] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Open a script"); !path.isEmpty())
            openScenario(path.toStdString());
    });
    auto* examples = new QToolButton;
    examples->setText("Examples");
    examples->setPopupMode(QToolButton::InstantPopup);
    examples->setMenu(new QMenu(examples));
    for (const Scenario& scenario : builtInScenarios())
        examples->menu()->addAction(plainMenuText(fromUtf8(scenario.title)), this,
                                    [openScenario, name = scenario.name] { openScenario(name); });
    bar->addWidget(examples);
    run_ = bar->addAction("Run", QKeySequence("Ctrl+Return"), this, &MainWindow::run);
    run_->setObjectName("run");
    run_->setEnabled(false);
    QAction* stop = bar->addAction("Stop", QKeySequence("Esc"), &investigator_, &Investigator::stop);
    stop->setObjectName("stop");
    stop->setEnabled(false);
    connect(&investigator_, &Investigator::runningChanged, stop, &QAction::setEnabled);
}

void MainWindow::open(const Request& request) {
    investigator_.abandon();
    request_ = request;
    selection_.setCase(nullptr);
    banner_->showNotRun();
    run_->setEnabled(!request.scenario.empty());
    setWindowTitle(fromUtf8(request.scenario));
}

void MainWindow::run() {
    selection_.setCase(nullptr);
    banner_->showRunning();
    investigator_.start(request_);
}

bool MainWindow::idle() const {
    return !investigator_.running() && LatestJob::allDone();
}

} // namespace sleuth
