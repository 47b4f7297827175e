#include "ui/cases/case_commands.h"

#include "core/base/output_file.h"
#include "core/casefile/case_file.h"
#include "core/prints/keep.h"
#include "core/prints/report/report.h"
#include "core/replay/plain_recipe.h"
#include "core/replay/rerun.h"
#include "ui/cases/export_dialog.h"
#include "ui/cases/versions_dialog.h"
#include "ui/cases/versions_table.h"
#include "ui/state/current_case.h"
#include "ui/support/command.h"
#include "ui/support/dialogs.h"
#include "ui/support/plain_text.h"
#include "ui/window/run_options.h"

#include <QDir>
#include <QMenu>

namespace sleuth {
namespace {

Case withPrints(Case found, const std::stop_token& stop) {
    keepPrints(found, found.environment.python, stop);
    return found;
}

} // namespace

CaseCommands::CaseCommands(QWidget& window, CurrentCase& current, RunOptions& options,
                           std::function<bool()> settleEdits, std::function<bool()> leave)
    : window_(window), current_(current), options_(options), settleEdits_(std::move(settleEdits)),
      leave_(std::move(leave)), menu_(new QMenu("&Case", &window)) {
    const auto add = [this](const UserCommand& command, void (CaseCommands::*perform)()) {
        menu_->addAction(addCommand(window_, command, [this, perform] { (this->*perform)(); }));
    };
    add({"saveCase", "&Save case…", "Ctrl+Alt+S",
         "Save the case: the source, runs and findings in one file, to open here again", "save_alt"},
        &CaseCommands::saveCase);
    add({"export", "&Export…", "Ctrl+Shift+E", "Write a web page, a bug report, JSON, JUnit XML or CSV", "share"},
        &CaseCommands::exportCase);
    menu_->addSeparator();
    add({"openScenarioOfCase",
         "&Open its script",
         {},
         "Edit the saved case's script as it is today, and judge the fix",
         "edit"},
        &CaseCommands::openScenarioOfCase);
    add({"chooseEarlier", "Compare with an earlier &case…", "Ctrl+B",
         "Say of each finding of a saved case whether it is cured, remains or is only silenced", "history"},
        &CaseCommands::chooseEarlier);
    add({"compareVersions", "Compare &versions…", "Ctrl+T", "Run on several interpreters, to see where a bug changes",
         "view_column"},
        &CaseCommands::compareVersions);

    connect(&current, &CurrentCase::changed, this, &CaseCommands::enableActions);
    connect(&current, &CurrentCase::caseOpened, this, [this] { takeOptionsOf(*current_.savedCase()); });
    connect(&current.outbox, &Outbox::failed, this, [this](const QString& why) { showProblem(&window_, why); });
    connect(&current.outbox, &Outbox::written, this, [this](const QString& path, const QStringList& warnings) {
        if (!warnings.isEmpty())
            showProblem(&window_, path + " is written.\n\n" + warnings.join("\n\n"));
    });
    enableActions();
}

CaseCommands::~CaseCommands() {
    delete versions_; // It refers to the outbox.
}

bool CaseCommands::busy() const {
    return versions_ && versions_->busy();
}

void CaseCommands::enableActions() {
    const auto enable = [this](const char* name, bool enabled) {
        window_.findChild<QAction*>(name, Qt::FindDirectChildrenOnly)->setEnabled(enabled);
    };
    enable("saveCase", current_.concluded() != nullptr);
    enable("export", current_.concluded() != nullptr);
    enable("openScenarioOfCase", current_.script.isKept());
    enable("chooseEarlier", current_.script.isOpen());
}

void CaseCommands::takeOptionsOf(const Case& saved) {
    try {
        // Without the sources, which a Rerun would write out.
        options_.take(
            Rerun({.scenario = saved.scenario, .environment = saved.environment, .options = saved.options}).request);
    } catch (const CannotRun&) { // The case can still be read, and Run again says why it cannot be run.
        options_.take({});
    }
}

void CaseCommands::openScenarioOfCase() {
    if (!leave_())
        return;
    try {
        current_.openScenarioOfCase();
    } catch (const CannotRun& gone) {
        showProblem(&window_, sentenceFor(gone.message) + " Run again runs the source that the case keeps.");
    }
}

QString CaseCommands::suggestedPath(const QString& suffix) const {
    const Script& script = current_.script;
    if (current_.subject() == CurrentCase::Subject::Files)
        return "comparison" + suffix;
    const QFileInfo own(script.hasFile() && !script.isBuiltIn() ? script.path()
                        : current_.casePath().isEmpty()         ? QFileInfo(fromUtf8(script.scenario().name)).fileName()
                                                                : current_.casePath());
    return own.dir().filePath(own.completeBaseName() + suffix);
}

void CaseCommands::saveCase() {
    const CasePtr found = current_.concluded();
    const QString risk = sentenceFor(privacyWarning(*found, ExportFormat::Case));
    const int answer = risk.isEmpty() ? 1 : ask(&window_, risk, {"Leave those runs out", "Keep them"});
    if (answer >= 0)
        write(found, {*std::ranges::find(exportKinds, ExportFormat::Case, &ExportKind::format), false, answer == 0});
}

void CaseCommands::exportCase() {
    const CasePtr found = current_.concluded();
    if (const auto choice = askHowToExport(&window_, *found, current_.ranHere()))
        write(found, *choice);
}

void CaseCommands::write(const CasePtr& found, const ExportChoice& choice) {
    const ExportFormat format = choice.kind.format;
    const bool addsPrints = found == current_.concluded() && current_.ranHere() && !found->environment.python.empty() &&
                            (format == ExportFormat::Case || format == ExportFormat::Html);
    const QString path = askWhereToSave(&window_, "Save as: " + fromUtf8(choice.kind.title),
                                        suggestedPath(fromUtf8(choice.kind.suffix)));
    if (path.isEmpty())
        return;
    QStringList inputs = current_.comparison().paths + QStringList(current_.script.path());
    if (format != ExportFormat::Case)
        inputs << current_.casePath();
    current_.outbox.post(
        path, [found, choice, addsPrints, inputs, file = path.toStdString()](const std::stop_token& stop) {
            for (const QString& input : inputs)
                checkWritable(file, input.toStdString());
            std::vector<Message> warnings = sleuth::exportCase(
                addsPrints ? withPrints(*found, stop) : *found, file,
                {.recipe = choice.findsRecipe ? std::optional(findPlainRecipe(*found, stop)) : std::nullopt,
                 .printsSection = printsHtml,
                 .omitsNaturalRuns = choice.omitsNaturalRuns,
                 .format = choice.kind.format});
            std::erase(warnings, privacyWarning(*found, choice.kind.format)); // The user has read that one.
            return warnings;
        });
}

void CaseCommands::chooseEarlier() {
    const QString path =
        askForFile(&window_, "Choose the case from before the fix", QFileInfo(suggestedPath({})).path());
    if (path.isEmpty())
        return;
    const auto load = [this, path, subject = current_.name()](const std::stop_token&) -> LatestJob::Delivery {
        return [this, path, subject, found = std::make_shared<const Case>(loadCase(path.toStdString()))] {
            if (current_.name() == subject)
                current_.setEarlier(found, QFileInfo(path).fileName());
        };
    };
    loadingEarlier_.start(load, [this](const QString& why) { showProblem(&window_, why); });
}

void CaseCommands::compareVersions() {
    if (!settleEdits_())
        return;
    if (!versions_) {
        versions_ = new VersionsDialog(&window_, current_.outbox);
        connect(&versions_->table(), &VersionsTable::caseChosen, this,
                [this](const CasePtr& found, const QString& name) {
                    if (!leave_())
                        return;
                    current_.showCase(found, name);
                    window_.raise();
                    window_.activateWindow();
                });
    }
    const bool isScenario = current_.subject() == CurrentCase::Subject::Scenario;
    versions_->offer(isScenario ? current_.requestWith(options_.request()) : Request(),
                     isScenario ? options_.expected() : ExpectedAnswers());
    versions_->show();
    versions_->raise();
}

} // namespace sleuth
