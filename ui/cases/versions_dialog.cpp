#include "ui/cases/versions_dialog.h"

#include "core/base/files.h"
#include "core/launch/find_scenario.h"
#include "core/launch/fork_server.h"
#include "core/launch/interpreter.h"
#include "core/launch/torch_environment.h"
#include "core/present/exports/export.h"
#include "ui/cases/check_list.h"
#include "ui/cases/versions_table.h"
#include "ui/state/investigator.h"
#include "ui/state/outbox.h"
#include "ui/support/dialogs.h"
#include "ui/support/icons.h"
#include "ui/support/plain_text.h"
#include "ui/window/interpreter_box.h"

#include <QFileInfo>
#include <QGridLayout>
#include <QHideEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace sleuth {
namespace {

/// Ends an install before it downloads anything, to ask first.
struct NeedsConsent {
    std::string question;
};

} // namespace

VersionsDialog::VersionsDialog(QWidget* parent, Outbox& outbox)
    : QDialog(parent, Qt::Window), outbox_(outbox), scenarios_(new CheckList("versionScenarios")),
      interpreters_(new CheckList("versionPythons")), torchVersion_(new QLineEdit), choices_(new QWidget),
      table_(new VersionsTable), status_(plainLabel("versionsStatus")) {
    setWindowTitle("Compare versions");
    choices_->setLayout(makeChoices());
    run_ = addButton("runVersions", "Run", "Run each ticked script on each ticked interpreter", [this] { run(); });
    stop_ = addButton("stopVersions", "Stop", "Stop, and keep the finished cells", [this] { worker_.stop(); });
    export_ = addButton("exportVersions", "Export…",
                        "Write the table and its cases as JSON, or as JUnit XML if the name ends in .xml",
                        [this] { exportTable(); });
    auto* controls = new QHBoxLayout;
    controls->addWidget(run_);
    controls->addWidget(stop_);
    controls->addWidget(status_, 1);
    controls->addWidget(export_);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(choices_, 1);
    layout->addLayout(controls);
    layout->addWidget(table_, 1);
    run_->setIcon(icon("play_arrow"));
    stop_->setIcon(icon("stop"));
    sizeDialog(*this, {1000, 560});

    status_->setText("Tick scripts and interpreters, then Run. A cell of the table opens its case.");
    connect(&worker_, &Worker::runningChanged, this, &VersionsDialog::enableControls);
    connect(&worker_, &Worker::failed, this, [this](const Message& why) { status_->setText("⚠ " + sentenceFor(why)); });
    for (const CheckList* list : {scenarios_, interpreters_})
        connect(list, &QListWidget::itemChanged, this, &VersionsDialog::enableControls);
    findAllInterpreters();
    enableControls();
}

QLayout* VersionsDialog::makeChoices() {
    torchVersion_->setObjectName("torchVersion");
    torchVersion_->setPlaceholderText("2.6");
    torchVersion_->setToolTip("A version of torch, such as 2.6 or 2.1.2");
    torchVersion_->setMaximumWidth(70);
    const auto addFrom = [this](CheckList* list, const QString& title) {
        return [this, list, title] {
            if (const QString path = askForFile(this, title, {}); !path.isEmpty())
                list->offer(path, {}, true);
        };
    };
    auto* underScenarios = new QHBoxLayout;
    underScenarios->addWidget(
        addButton("addScenario", "Add a script…", "Add a row to the table", addFrom(scenarios_, "Add a script")));
    underScenarios->addStretch();
    auto* underInterpreters = new QHBoxLayout;
    underInterpreters->addWidget(addButton("addPython", "Add an interpreter…", "Add a column to the table",
                                           addFrom(interpreters_, "Add a Python interpreter")));
    underInterpreters->addStretch();
    underInterpreters->addWidget(new QLabel("Or get torch"));
    underInterpreters->addWidget(torchVersion_);
    underInterpreters->addWidget(addButton(
        "getTorch", "Get…", "Make an environment with conda or micromamba, after saying what it will download", [this] {
            const QString typed = torchVersion_->text().trimmed();
            getTorch((typed.isEmpty() ? torchVersion_->placeholderText() : typed).toStdString(), false);
        }));

    auto* grid = new QGridLayout;
    grid->setContentsMargins(0, 0, 0, 0);
    grid->addWidget(heading("Scenarios"), 0, 0);
    grid->addWidget(heading("Interpreters"), 0, 1);
    grid->addWidget(scenarios_, 1, 0);
    grid->addWidget(interpreters_, 1, 1);
    grid->addLayout(underScenarios, 2, 0);
    grid->addLayout(underInterpreters, 2, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 2);
    return grid;
}

QPushButton* VersionsDialog::addButton(const char* name, const QString& text, const QString& tip,
                                       std::function<void()> perform) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(tip);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, std::move(perform));
    return button;
}

void VersionsDialog::offer(const Request& request, const ExpectedAnswers& expected) {
    options_ = request;
    options_.arguments.clear();
    options_.isModule = false;
    if (!request.scenario.empty()) {
        offered_[request.scenario] = {request, expected};
        scenarios_->offer(fromUtf8(request.scenario), QFileInfo(fromUtf8(request.scenario)).fileName(), true);
    }
    for (const Scenario& scenario : builtInScenarios())
        if (scenario.path.ends_with(".py"))
            scenarios_->offer(fromUtf8(scenario.name), {}, false);
    if (!request.python.empty())
        interpreters_->offer(fromUtf8(request.python), {}, true);
}

void VersionsDialog::findAllInterpreters() {
    const auto search = [this](const std::stop_token& stop) -> LatestJob::Delivery {
        return [this, found = findInterpreters(stop)] {
            for (const Interpreter& interpreter : found)
                interpreters_->offer(fromUtf8(interpreter.executable), labelOf(interpreter), false);
        };
    };
    search_.start(search, [this](const QString& why) { status_->setText("⚠ " + why); });
}

void VersionsDialog::getTorch(const std::string& version, bool agreed) {
    status_->setText(fromUtf8((agreed ? "Installing torch " : "Looking for torch ") + version + "…"));
    worker_.launch(
        [this, version, agreed](const Worker::Report&, const std::stop_token& stop) -> std::function<void()> {
            const auto announce = [agreed](const std::string& what) {
                if (!agreed)
                    throw NeedsConsent{what};
            };
            try {
                return [this, python = provideTorch(version, announce, stop), version] {
                    interpreters_->offer(fromUtf8(python), fromUtf8("torch " + version + ":  " + python), true);
                    status_->setText(fromUtf8("torch " + version + " is ready, and ticked."));
                };
            } catch (const NeedsConsent& needs) {
                return [this, version, question = fromUtf8(needs.question)] {
                    status_->setText("Nothing has been downloaded.");
                    if (ask(this, question, {"Download it"}) == 0)
                        getTorch(version, true);
                };
            }
        });
}

void VersionsDialog::run() {
    const std::vector<std::string> scenarios = scenarios_->ticked();
    const std::vector<std::string> pythons = interpreters_->ticked();
    std::vector<Job> jobs;
    for (const std::string& scenario : scenarios) {
        const auto own = offered_.find(scenario);
        jobs.push_back(own == offered_.end() ? Job{options_} : own->second);
        jobs.back().request.scenario = scenario;
    }
    table_->begin(scenarios, pythons);
    worker_.launch([this, jobs, pythons](const Worker::Report& report, const std::stop_token& stop) {
        std::vector<std::string> texts(jobs.size());
        std::ranges::transform(jobs, texts.begin(), [](const Job& job) { return readFile(job.request.scenario); });
        // One interpreter at a time, so that its import is paid once for all scenarios.
        for (std::size_t column = 0; column < pythons.size(); ++column) {
            const auto servers = std::make_shared<WarmServers>();
            for (std::size_t row = 0; row < jobs.size() && !stop.stop_requested(); ++row) {
                Job job = jobs[row];
                job.request.python = pythons[column];
                job.request.warmServers = servers;
                const QString which =
                    QFileInfo(fromUtf8(job.request.scenario)).fileName() + " on " + fromUtf8(pythons[column]);
                const auto show = [&](const Progress& progress) {
                    report([this, text = which + ": " + fromUtf8(progress.stage) + "…"] { status_->setText(text); });
                };
                const AnswerFiles answers = job.expected.read(stop);
                const Case found = investigate(job.request, {show}, stop, {&answers});
                // The edit would pass for a factor's effect, or for a version's.
                if (readFile(job.request.scenario) != texts[row])
                    throw std::runtime_error("`" + job.request.scenario + "` was saved meanwhile; run the table again");
                if (!stop.stop_requested())
                    report([this, found, index = row * pythons.size() + column] { table_->add(index, found); });
            }
        }
        return [this, stopped = stop.stop_requested()] {
            status_->setText(QString(stopped ? "Stopped." : "Done.") + " Click a cell to open its case.");
        };
    });
}

void VersionsDialog::exportTable() {
    if (const QString path = askWhereToSave(this, "Export the table as .json or .xml", "versions.json");
        !path.isEmpty())
        outbox_.post(path, [cases = table_->cases(), pythons = table_->interpreters(), path](const std::stop_token&) {
            return exportCases(cases, pythons, path.toStdString());
        });
}

void VersionsDialog::enableControls() {
    choices_->setEnabled(!busy());
    run_->setEnabled(!busy() && !scenarios_->ticked().empty() && !interpreters_->ticked().empty());
    stop_->setEnabled(busy());
    export_->setEnabled(!busy() && table_->isWhole());
}

void VersionsDialog::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) // Not when it is only minimized.
        worker_.stop();
}

} // namespace sleuth
