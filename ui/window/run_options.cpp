#include "ui/window/run_options.h"

#include "core/model/options.h"
#include "ui/support/dialogs.h"
#include "ui/support/fields.h"
#include "ui/support/icons.h"
#include "ui/support/plain_text.h"
#include "ui/window/interpreter_box.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>
#include <QtMath>

namespace sleuth {
namespace {

QString commandLineOf(const std::vector<std::string>& arguments) {
    QStringList words;
    for (const std::string& argument : arguments) {
        const QString word = fromUtf8(argument).replace('"', R"(""")");
        words << (word.isEmpty() || word.contains(' ') ? '"' + word + '"' : word);
    }
    return words.join(' ');
}

/// NaN for what is no number, which a run then refuses.
std::optional<double> numberIn(const QLineEdit& edit) {
    bool isNumber = false;
    const double number = edit.text().toDouble(&isNumber);
    return edit.text().isEmpty() ? std::nullopt : std::optional(isNumber ? number : qQNaN());
}

} // namespace

RunOptions::RunOptions()
    : python_(new InterpreterBox),
      arguments_(
          field("arguments", "The arguments that your script gets. Put double quotes around one that holds a space.")),
      more_(new QToolButton),
      naturalRuns_(
          counter("naturalRuns", 0, 1000,
                  "Extra runs in which tensorsleuth changes nothing. They show what plain Python would give.")),
      timeout_(counter("timeout", 1, 99'999, "How long one run may take")),
      seed_(
          seedField("seed", "Seeds the generators that your script does not. Enter one that gave NaN, to replay it.")),
      seeds_(counter("seeds", 0, mostSeeds, "Run under this many seeds, and report those that give NaN or inf")),
      cpuFeatures_(new QCheckBox("Also try lower instruction sets")),
      expected_(field("expected", "Tensors or prints with the right answers. An element that is stable but wrong is "
                                  "then a finding.")),
      relative_(field("expectedRtol", "Allowed, as a fraction of the answer. Prints need a tolerance.")),
      absolute_(field("expectedAtol", "Allowed besides, whatever the answer. Prints need a tolerance.")),
      jobs_(counter("jobs", 0, 256, "Fewer need less memory")) {
    more_->setObjectName("options");
    // Not a menu, which would take Tab and the arrows from the fields.
    connect(more_, &QToolButton::clicked, this, [this, form = makeForm()] {
        form->adjustSize();
        form->move(more_->mapToGlobal(QPoint(more_->width() - form->width(), more_->height())));
        form->show();
        timeout_->setFocus(Qt::PopupFocusReason);
    });

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    auto* label = new QLabel("Python");
    label->setBuddy(python_);
    arguments_->setPlaceholderText("Arguments");
    arguments_->setAccessibleName("Arguments");
    more_->setIcon(icon("tune"));
    more_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    more_->setAutoRaise(true);
    layout->addWidget(label);
    layout->addWidget(python_, 1);
    layout->addWidget(arguments_, 1);
    layout->addWidget(more_);

    for (QSpinBox* box : {naturalRuns_, timeout_, seeds_, jobs_})
        connect(box, &QSpinBox::valueChanged, this, &RunOptions::summarize);
    for (QLineEdit* edit : {seed_, expected_})
        connect(edit, &QLineEdit::textChanged, this, &RunOptions::summarize);
    connect(cpuFeatures_, &QCheckBox::toggled, this, &RunOptions::summarize);
    summarize();
}

QWidget* RunOptions::makeForm() {
    timeout_->setValue(static_cast<int>(Request().timeoutSeconds));
    timeout_->setSuffix(" s");
    seeds_->setSpecialValueText("None");
    cpuFeatures_->setObjectName("cpuFeatures");
    cpuFeatures_->setToolTip("Also run as older CPUs would (AVX2 and SSE4), and tell rounding from wrong results");
    expected_->setPlaceholderText("None");
    expected_->setClearButtonEnabled(true);
    expected_->setMinimumWidth(220);
    auto* choose = new QPushButton("Choose…");
    choose->setObjectName("chooseExpected");
    connect(choose, &QPushButton::clicked, this, [this, choose] {
        choose->window()->close();
        if (const QString path = askForFile(this, "Choose the expected answers", expected_->text()); !path.isEmpty())
            expected_->setText(path);
    });
    auto* expected = new QHBoxLayout;
    expected->addWidget(expected_);
    expected->addWidget(choose);
    auto* tolerance = new QHBoxLayout;
    for (const auto& [name, edit] : {std::pair("rtol", relative_), {"atol", absolute_}}) {
        edit->setPlaceholderText("By dtype");
        tolerance->addWidget(new QLabel(name));
        tolerance->addWidget(edit);
    }
    jobs_->setSpecialValueText("One for each core");

    auto* sheet = new QFrame(this, Qt::Popup);
    sheet->setFrameShape(QFrame::StyledPanel);
    sheet->setAttribute(Qt::WA_NoMouseReplay); // Or a click on the button would close it and open it again.
    auto* form = new QFormLayout(sheet);
    form->addRow("Timeout of a run", timeout_);
    form->addRow("Natural runs (plain Python)", naturalRuns_);
    form->addRow("Seed", seed_);
    form->addRow("Seeds to search for NaN", seeds_);
    form->addRow("CPU features", cpuFeatures_);
    form->addRow("Expected answers", expected);
    form->addRow("Their tolerance", tolerance);
    form->addRow("Runs at once", jobs_);
    return sheet;
}

void RunOptions::summarize() {
    const Request now = request();
    QStringList set;
    if (!expected_->text().isEmpty())
        set << "expected answers";
    if (now.seeds > 0)
        set << counted(now.seeds, "seed");
    if (now.seed != 0)
        set << QString("seed %1").arg(now.seed);
    if (now.variesCpuFeatures)
        set << "CPU features";
    if (now.naturalRuns > 0)
        set << counted(static_cast<quint64>(now.naturalRuns), "natural run");
    if (now.timeoutSeconds != Request().timeoutSeconds)
        set << QString("%1 s").arg(now.timeoutSeconds);
    if (now.jobs > 0)
        set << QString("%1 at once").arg(now.jobs);
    const QString more = set.size() > 1 ? QString(" +%1").arg(set.size() - 1) : QString();
    more_->setText(set.isEmpty() ? "Options" : set.first() + more);
    more_->setToolTip(set.isEmpty() ? "Timeout, natural runs, seeds, CPU features, expected answers" : set.join(", "));
}

void RunOptions::take(const Request& request) {
    given_ = request;
    python_->setPython(fromUtf8(request.python));
    arguments_->setText(commandLineOf(request.arguments));
    seed_->setText(request.seed == 0 ? QString() : QString::number(request.seed));
    seeds_->setValue(static_cast<int>(std::min<std::uint32_t>(request.seeds, INT_MAX)));
    cpuFeatures_->setChecked(request.variesCpuFeatures);
    for (QLineEdit* edit : {expected_, relative_, absolute_})
        edit->clear();
    if (request.naturalRuns > 0)
        naturalRuns_->setValue(request.naturalRuns);
    if (request.timeoutSeconds != Request().timeoutSeconds)
        timeout_->setValue(qCeil(std::clamp<double>(request.timeoutSeconds, 1, timeout_->maximum())));
}

void RunOptions::setExpected(const ExpectedAnswers& expected) {
    const auto asText = [](std::optional<double> number) {
        return number ? QString::number(*number, 'g', QLocale::FloatingPointShortest) : QString();
    };
    const auto& [path, tolerance] = expected;
    const auto& [relative, absolute] = tolerance;
    expected_->setText(fromUtf8(path));
    relative_->setText(asText(relative));
    absolute_->setText(asText(absolute));
}

void RunOptions::setOnlyPython(bool only) {
    arguments_->setEnabled(!only);
    more_->setEnabled(!only);
}

Request RunOptions::request() const {
    Request request = given_;
    request.scenario.clear();
    request.python = python_->python().toStdString();
    request.timeoutSeconds = timeout_->value();
    request.naturalRuns = naturalRuns_->value();
    request.jobs = jobs_->value();
    request.seed = seed_->text().toUInt();
    request.seeds = static_cast<std::uint32_t>(seeds_->value());
    request.variesCpuFeatures = cpuFeatures_->isChecked();
    if (arguments_->text() != commandLineOf(given_.arguments)) {
        request.arguments.clear();
        for (const QString& word : QProcess::splitCommand(arguments_->text()))
            request.arguments.push_back(word.toStdString());
    }
    return request;
}

ExpectedAnswers RunOptions::expected() const {
    if (expected_->text().isEmpty())
        return {};
    return {expected_->text().toStdString(), {numberIn(*relative_), numberIn(*absolute_)}};
}

} // namespace sleuth
