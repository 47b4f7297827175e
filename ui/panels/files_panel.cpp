#include "ui/panels/files_panel.h"

#include "ui/state/current_case.h"
#include "ui/support/dialogs.h"
#include "ui/support/entry_list.h"
#include "ui/support/plain_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QLocale>
#include <QPushButton>

#include <cmath>

namespace sleuth {
namespace {

QLineEdit* numberField(const char* name, const QString& text, const QString& tip) {
    auto* field = new QLineEdit(text);
    field->setObjectName(name);
    field->setToolTip(tip);
    return field;
}

std::optional<double> toleranceIn(const QLineEdit& field) {
    bool isNumber = false;
    const double number = field.text().toDouble(&isNumber);
    return isNumber && number >= 0 && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

QHBoxLayout* row(std::initializer_list<QWidget*> widgets) {
    auto* layout = new QHBoxLayout;
    for (QWidget* widget : widgets)
        layout->addWidget(widget);
    return layout;
}

} // namespace

FilesPanel::FilesPanel(CurrentCase& current)
    : current_(current), list_(new EntryList("comparedFiles")), controls_(new QWidget),
      tolerant_(new QCheckBox("Equal within")),
      relative_(numberField("rtol", "1e-05", "Allowed, as a fraction of the first file's value")),
      absolute_(numberField("atol", "1e-08", "Allowed besides, whatever the value")),
      problem_(plainLabel("toleranceProblem")) {
    list_->setPlaceholder("Drop .npy, .npz, safetensors, .pt or CSV files here, or folders of them, or paste prints.");
    tolerant_->setObjectName("tolerant");
    tolerant_->setToolTip("Without this, only equal bits count as equal");
    problem_->setText("⚠ A tolerance is a number, 0 or more. The result on show is from the last good ones.");
    problem_->hide();
    first_ =
        addButton("makeReference", "Put first", "The others are compared with the first", &FilesPanel::makeReference);
    remove_ = addButton("removeFile", "Remove", "Take it off this list", &FilesPanel::remove);

    auto* controls = new QVBoxLayout(controls_);
    controls->addLayout(
        row({addButton("addFiles", "Add files…", "Tensor files, or text with prints in it", &FilesPanel::addFiles),
             addButton("addFolder", "Add a folder…", "Its files are one run's tensors", &FilesPanel::addFolder)}));
    controls->addWidget(addButton("pastePrint", "Paste a print", "The tensors printed on the clipboard are one run",
                                  &FilesPanel::pastePrint));
    controls->addLayout(row({first_, remove_}));
    controls->addWidget(tolerant_);
    controls->addLayout(row({new QLabel("rtol"), relative_, new QLabel("atol"), absolute_}));
    controls->addWidget(problem_);
    controls->setContentsMargins(0, 0, 0, 0);
    controls->setSpacing(2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    list_->setMinimumHeight(2 * fontMetrics().height());
    layout->addWidget(list_, 1);
    layout->addWidget(controls_);

    connect(&current, &CurrentCase::changed, this, &FilesPanel::refresh);
    connect(list_, &QListWidget::currentRowChanged, this, &FilesPanel::enableButtons);
    connect(tolerant_, &QCheckBox::clicked, this, &FilesPanel::takeTolerance);
    for (QLineEdit* field : {relative_, absolute_})
        connect(field, &QLineEdit::editingFinished, this, &FilesPanel::takeTolerance);
    refresh();
}

QPushButton* FilesPanel::addButton(const char* name, const QString& text, const QString& tip,
                                   void (FilesPanel::*perform)()) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(tip);
    connect(button, &QPushButton::clicked, this, perform);
    return button;
}

void FilesPanel::refresh() {
    const Comparison& comparison = current_.comparison();
    if (std::exchange(listed_, comparison.paths) != comparison.paths) {
        list_->clear();
        for (int number = 1; const QString& path : listed_)
            list_->addEntry(QString::number(number++) + ": " + QFileInfo(path).fileName(), QFileInfo(path).path());
    }
    tolerant_->setChecked(comparison.tolerance.has_value());
    if (const auto& tolerance = comparison.tolerance)
        for (const auto& [field, number] :
             {std::pair(relative_, tolerance->relative), {absolute_, tolerance->absolute}})
            if (!field->hasFocus())
                field->setText(QString::number(number, 'g', QLocale::FloatingPointShortest));
    problem_->hide();
    controls_->setEnabled(current_.subject() == CurrentCase::Subject::Files);
    enableButtons();
}

void FilesPanel::enableButtons() {
    first_->setEnabled(list_->currentRow() > 0);
    remove_->setEnabled(list_->currentRow() >= 0);
}

void FilesPanel::change(const std::function<void(Comparison&)>& edit) {
    Comparison comparison = current_.comparison();
    edit(comparison);
    if (comparison != current_.comparison() && current_.subject() == CurrentCase::Subject::Files)
        current_.compare(comparison);
}

void FilesPanel::addFiles() {
    const QStringList paths = askForFiles(this, "Add files to compare", QFileInfo(listed_.value(0)).path());
    change([&](Comparison& comparison) { comparison.paths << paths; });
}

void FilesPanel::addFolder() {
    if (const QString path = askForFolder(this, "Add a folder to compare"); !path.isEmpty())
        change([&](Comparison& comparison) { comparison.paths << path; });
}

void FilesPanel::pastePrint() {
    const QString text = QGuiApplication::clipboard()->text();
    if (text.trimmed().isEmpty())
        return showProblem(this, "The clipboard holds no text. Copy what one run printed, then paste it here.");
    try {
        const QString path = Script::writeScratchFile("print.txt", text.toUtf8());
        change([&](Comparison& comparison) { comparison.paths << path; });
    } catch (const std::runtime_error& failure) {
        showProblem(this, failure.what());
    }
}

void FilesPanel::makeReference() {
    change([this](Comparison& comparison) { comparison.paths.move(list_->currentRow(), 0); });
}

void FilesPanel::remove() {
    change([this](Comparison& comparison) { comparison.paths.removeAt(list_->currentRow()); });
}

void FilesPanel::takeTolerance() {
    const auto relative = toleranceIn(*relative_);
    const auto absolute = toleranceIn(*absolute_);
    if (relative_->isModified() || absolute_->isModified())
        tolerant_->setChecked(true);
    relative_->setModified(false);
    absolute_->setModified(false);
    problem_->setVisible(tolerant_->isChecked() && !(relative && absolute));
    if (!tolerant_->isChecked())
        change([](Comparison& comparison) { comparison.tolerance.reset(); });
    else if (relative && absolute)
        change([tolerance = Tolerance{*relative, *absolute}](Comparison& each) { each.tolerance = tolerance; });
}

} // namespace sleuth
