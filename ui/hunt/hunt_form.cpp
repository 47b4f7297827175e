#include "ui/hunt/hunt_form.h"

#include "core/hunt/view/hunt_view.h"
#include "ui/support/dialogs.h"
#include "ui/support/fields.h"
#include "ui/support/plain_text.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

namespace sleuth {
namespace {

constexpr int secondsInMinute = 60;

QString asTyped(const std::vector<std::string>& words) {
    QStringList list;
    for (const std::string& word : words)
        list << fromUtf8(word);
    return list.join(", ");
}

} // namespace

HuntForm::HuntForm()
    : operators_(field("huntOperators", "Names or patterns, with commas between them")),
      skipped_(field("huntSkipped", "Names or patterns of operators to leave out")),
      dtypes_(field("huntDtypes", "Such as float32, int64")),
      calls_(field("huntCalls", "A Python file of your own calls, in place of the samples that ship with torch")),
      edgeCases_(new QCheckBox("Edge cases")),
      budget_(counter("huntBudget", 0, 99'999, "No pair is begun after this long. Resume goes on from there.")),
      seed_(seedField("huntSeed", "Another seed gives other values in the samples")) {
    operators_->setPlaceholderText("All, or such as linalg.*, add");
    skipped_->setPlaceholderText("None");
    dtypes_->setPlaceholderText("All");
    calls_->setPlaceholderText("torch's samples");
    calls_->setClearButtonEnabled(true);
    edgeCases_->setObjectName("huntEdgeCases");
    edgeCases_->setToolTip("Also try each sample with dimensions of zero or one, other layouts, and odd arguments");
    edgeCases_->setChecked(HuntSettings().addsEdgeCases);
    budget_->setSpecialValueText("None");
    budget_->setSuffix(" min");
    seed_->setMaximumWidth(fontMetrics().horizontalAdvance("42949672950"));
    auto* choose = new QToolButton;
    choose->setObjectName("chooseHuntCalls");
    choose->setText("…");
    choose->setToolTip("Choose a file of calls");
    connect(choose, &QToolButton::clicked, this, [this] {
        if (const QString path = askForFile(this, "Choose a file of calls", calls_->text()); !path.isEmpty())
            calls_->setText(path);
    });
    for (QLineEdit* edit : {operators_, skipped_, dtypes_, calls_, seed_})
        connect(edit, &QLineEdit::returnPressed, this, &HuntForm::submitted);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    const auto add = [layout](const char* text, QWidget* control, int stretch) {
        auto* label = new QLabel(text);
        label->setBuddy(control);
        layout->addWidget(label);
        layout->addWidget(control, stretch);
    };
    add("Operators", operators_, 3);
    add("Skip", skipped_, 1);
    add("Dtypes", dtypes_, 2);
    add("Calls", calls_, 2);
    layout->addWidget(choose);
    layout->addWidget(edgeCases_);
    add("Time budget", budget_, 0);
    add("Seed", seed_, 0);
    setFocusProxy(operators_);
}

void HuntForm::take(const HuntSettings& settings) {
    operators_->setText(asTyped(settings.operators));
    skipped_->setText(asTyped(settings.skipped));
    dtypes_->setText(asTyped(settings.dtypes));
    calls_->setText(fromUtf8(settings.callsFile));
    edgeCases_->setChecked(settings.addsEdgeCases);
    seed_->setText(settings.seed == 0 ? QString() : QString::number(settings.seed));
}

HuntRequest HuntForm::request() const {
    return {.settings = {.operators = splitList(operators_->text().toStdString()),
                         .skipped = splitList(skipped_->text().toStdString()),
                         .dtypes = splitList(dtypes_->text().toStdString()),
                         .callsFile = calls_->text().toStdString(),
                         .addsEdgeCases = edgeCases_->isChecked(),
                         .seed = seed_->text().toUInt()},
            .budgetSeconds = static_cast<double>(budget_->value() * secondsInMinute)};
}

} // namespace sleuth
