#include "ui/prints/options_bar.h"

#include "core/prints/sheet.h"
#include "ui/support/plain_text.h"
#include "ui/window/interpreter_box.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>

#include <algorithm>

namespace sleuth {
namespace {

/// Its lowest value stands for each library's default, and the first step from there is to the usual value.
class OptionField : public QSpinBox {
public:
    explicit OptionField(int usual) : usual_(usual) {}

    void stepBy(int steps) override { value() == minimum() ? setValue(usual_) : QSpinBox::stepBy(steps); }

private:
    int usual_;
};

std::optional<int> settingOf(const QSpinBox& field) {
    return field.value() == field.minimum() ? std::nullopt : std::optional(field.value());
}

} // namespace

PrintOptionsBar::PrintOptionsBar(QWidget* leading)
    : columns_(new QMenu(this)),
      precision_(makeField("precision", "Digits after the point, in eager and NumPy prints", 0, 4, 50)),
      threshold_(makeField("threshold", "Eager and NumPy prints elide a tensor of more elements", 0, 1000, 999'999)),
      edgeItems_(makeField("edgeItems", "Entries on each side of an ellipsis", 1, 3, 999)),
      lineWidth_(makeField("lineWidth", "Characters in a line. TorchScript always has 80", 30, 80, 9999)),
      scientific_(new QComboBox) {
    scientific_->setObjectName("scientific");
    scientific_->addItems({"default", "always", "never"});
    scientific_->setToolTip("Scientific notation in eager prints. NumPy can only be told to avoid it");
    connect(scientific_, &QComboBox::currentIndexChanged, this, &PrintOptionsBar::changed);

    for (const Printer printer : allPrinters) {
        QAction* action = printers_.emplace_back(columns_->addAction(fromUtf8(titleOf(printer))));
        action->setObjectName("printer " + fromUtf8(keyOf(printer)));
        action->setCheckable(true);
        action->setChecked(std::ranges::count(PrintPlan().printers, printer) > 0);
        connect(action, &QAction::toggled, this, &PrintOptionsBar::changed);
    }
    columns_->addSeparator();
    auto* chooser = new QPushButton("Printers");
    chooser->setToolTip("Which printers, and which further interpreters, have a pane");
    chooser->setMenu(columns_);
    auto* versions = new InterpreterBox;
    versions->setObjectName("furtherPython");
    versions->setItemText(0, "Add another torch version");
    versions->setMinimumContentsLength(22);
    versions->setToolTip("Shows each printer of a further interpreter too");
    connect(versions, &QComboBox::activated, this, [this, versions] {
        addPython(versions->python(), versions->currentText());
        versions->setPython({});
    });

    auto* first = new QHBoxLayout;
    first->addWidget(leading);
    first->addStretch();
    first->addWidget(chooser);
    first->addWidget(versions);
    auto* second = new QHBoxLayout;
    for (const auto& [title, field] : {std::pair<const char*, QWidget*>("Precision", precision_),
                                       {"Threshold", threshold_},
                                       {"Edge items", edgeItems_},
                                       {"Line width", lineWidth_},
                                       {"Scientific", scientific_}}) {
        field->setAccessibleName(title);
        second->addWidget(new QLabel(title));
        second->addWidget(field);
        second->addSpacing(6);
    }
    second->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addLayout(first);
    layout->addLayout(second);
}

QSpinBox* PrintOptionsBar::makeField(const QString& name, const QString& tip, int least, int usual, int most) {
    auto* field = new OptionField(usual);
    field->setObjectName(name);
    field->setToolTip(tip);
    field->setRange(least - 1, most);
    field->setValue(field->minimum());
    field->setSpecialValueText("default");
    field->setKeyboardTracking(false);
    connect(field, &QSpinBox::valueChanged, this, &PrintOptionsBar::changed);
    return field;
}

void PrintOptionsBar::addPython(const QString& python, const QString& label) {
    if (python.isEmpty())
        return;
    auto known = std::ranges::find(pythons_, QVariant(python), &QAction::data);
    if (known == pythons_.end()) {
        known = pythons_.insert(known, columns_->addAction(plainMenuText(label)));
        (*known)->setData(python);
        (*known)->setCheckable(true);
        connect(*known, &QAction::toggled, this, &PrintOptionsBar::changed);
    }
    (*known)->setChecked(true);
}

PrintOptions PrintOptionsBar::options() const {
    const int mode = scientific_->currentIndex();
    return {settingOf(*precision_), settingOf(*threshold_), settingOf(*edgeItems_), settingOf(*lineWidth_),
            mode == 0 ? std::nullopt : std::optional(mode == 1)};
}

std::vector<Printer> PrintOptionsBar::printers() const {
    std::vector<Printer> chosen;
    for (std::size_t place = 0; place < allPrinters.size(); ++place)
        if (printers_[place]->isChecked())
            chosen.push_back(allPrinters.at(place));
    return chosen;
}

std::vector<std::string> PrintOptionsBar::furtherPythons() const {
    std::vector<std::string> chosen;
    for (const QAction* action : pythons_)
        if (action->isChecked())
            chosen.push_back(action->data().toString().toStdString());
    return chosen;
}

} // namespace sleuth
