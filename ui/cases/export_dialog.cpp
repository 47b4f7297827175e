#include "ui/cases/export_dialog.h"

#include "core/model/groups.h"
#include "ui/support/plain_text.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QRadioButton>

#include <algorithm>

namespace sleuth {
namespace {

QString purposeOf(ExportFormat format) {
    switch (format) {
    case ExportFormat::Html:
        return "Everything, in one file that needs no network";
    case ExportFormat::Markdown:
        return "To paste into PyTorch's bug form";
    case ExportFormat::Json:
        return "The findings, for programs";
    case ExportFormat::Junit:
        return "For a CI system's page of test results";
    case ExportFormat::Csv:
        return "Their values in each run, for a spreadsheet";
    case ExportFormat::Case:
        break;
    }
    return "Every run's bits, to open here again";
}

} // namespace

std::optional<ExportChoice> askHowToExport(QWidget* parent, const Case& found, bool hasRunHere) {
    QDialog dialog(parent);
    dialog.setWindowTitle("Export");
    auto* layout = new QVBoxLayout(&dialog);
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(24);
    QButtonGroup formats;
    for (int row = 0; const ExportKind& kind : exportKinds) {
        auto* button = new QRadioButton(fromUtf8(kind.title) + " (" + fromUtf8(kind.suffix) + ")");
        button->setObjectName(fromUtf8(kind.suffix));
        formats.addButton(button, row);
        grid->addWidget(button, row, 0);
        grid->addWidget(new QLabel(purposeOf(kind.format)), row++, 1);
    }
    auto* recipe = new QCheckBox("Run the script to confirm a way to see the bug without tensorsleuth");
    recipe->setObjectName("findRecipe");
    recipe->setToolTip("A few plain runs. The report offers a way only if it showed the bug every time.");
    recipe->setChecked(hasRunHere);
    QLabel* warning = plainLabel("privacyWarning");
    auto* omit = new QCheckBox("Leave the natural runs out");
    omit->setObjectName("omitNatural");
    omit->setChecked(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("Choose the file…", QDialogButtonBox::AcceptRole);
    layout->addLayout(grid);
    layout->addSpacing(8);
    for (QWidget* widget : std::initializer_list<QWidget*>{recipe, warning, omit, buttons})
        layout->addWidget(widget);
    layout->setSizeConstraint(QLayout::SetFixedSize);

    const bool hasBug = !found.files && std::ranges::any_of(groupFindings(found), isFault<FindingGroup>);
    const auto chosenKind = [&] { return exportKinds.at(static_cast<std::size_t>(formats.checkedId())); };
    QObject::connect(&formats, &QButtonGroup::idToggled, &dialog, [&](int /*row*/, bool checked) {
        if (!checked)
            return;
        const ExportFormat format = chosenKind().format;
        const QString risk = sentenceFor(privacyWarning(found, format));
        recipe->setEnabled(hasBug && (format == ExportFormat::Html || format == ExportFormat::Markdown));
        warning->setText("⚠ " + risk);
        warning->setVisible(!risk.isEmpty());
        omit->setVisible(!risk.isEmpty());
    });
    recipe->setVisible(hasBug);
    formats.button(0)->setChecked(true);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    return ExportChoice{chosenKind(), recipe->isEnabled() && recipe->isChecked(),
                        !omit->isHidden() && omit->isChecked()};
}

} // namespace sleuth
