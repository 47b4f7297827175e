#include "ui/heatmap/layer_bar.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>

#include <cmath>

namespace sleuth {
namespace {

struct LayerChoice {
    const char* text;
    LayerKind kind;
    bool sideBySide = false;
    bool againstExpected = false;
};

constexpr std::array layerChoices{LayerChoice{"Cause", LayerKind::Cause},
                                  LayerChoice{"Runs that differ", LayerKind::Spread},
                                  LayerChoice{"Values", LayerKind::Values},
                                  LayerChoice{"Side by side", LayerKind::Values, true},
                                  LayerChoice{"Difference", LayerKind::Difference},
                                  LayerChoice{"From expected", LayerKind::Difference, false, true},
                                  LayerChoice{"Beside expected", LayerKind::Values, true, true},
                                  LayerChoice{"Memcheck", LayerKind::Definedness}};

/// Each item's data is its position among `layerChoices`.
const LayerChoice& choiceIn(const QComboBox& box) {
    return layerChoices.at(box.currentData().toUInt());
}

/// Keeps the choice if it is still on offer.
void offer(QComboBox& box, bool expected, bool memcheck) {
    const QVariant chosen = box.currentData();
    box.clear();
    for (uint position = 0; position < layerChoices.size(); ++position) {
        const LayerChoice& choice = layerChoices.at(position);
        if ((expected || !choice.againstExpected) && (memcheck || choice.kind != LayerKind::Definedness))
            box.addItem(choice.text, position);
    }
    box.setCurrentIndex(std::max(box.findData(chosen), 0));
}

QComboBox* choices(const QString& name, const QStringList& items, const QString& tip) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(items);
    box->setToolTip(tip);
    return box;
}

QLineEdit* limit(const QString& name) {
    auto* edit = new QLineEdit;
    edit->setObjectName(name);
    edit->setMaximumWidth(10 * edit->fontMetrics().averageCharWidth());
    edit->setToolTip("The range of the colours. N fits it to the run on show, R to the reference run.");
    return edit;
}

void select(QComboBox& box, LayerKind kind) {
    box.setCurrentText(std::ranges::find(layerChoices, kind, &LayerChoice::kind)->text);
}

} // namespace

LayerBar::LayerBar()
    : layer_(choices("layer", {},
                     "What the colours mean: why a cell is wrong, its value, or how far it is from another run's (L)")),
      metric_(choices("metric", {"Bits", "Absolute", "Relative", "ULP"},
                      "How the difference is measured (Ctrl+Left, Ctrl+Right). ULP counts representable numbers.")),
      part_(choices("part", {"Real", "Imaginary", "Magnitude", "Phase"}, "Which part of a complex number is coloured")),
      low_(limit("low")), high_(limit("high")), range_(new QWidget) {
    layer_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    offer(*layer_, false, false);
    metric_->setCurrentIndex(static_cast<int>(Metric::Absolute));
    auto* range = new QHBoxLayout(range_);
    auto* layout = new QHBoxLayout(this);
    for (QHBoxLayout* each : {range, layout}) {
        each->setContentsMargins(0, 0, 0, 0);
        each->setSpacing(4);
    }
    for (QWidget* widget : std::initializer_list<QWidget*>{new QLabel("From"), low_, new QLabel("to"), high_})
        range->addWidget(widget);
    for (QWidget* widget : std::initializer_list<QWidget*>{layer_, metric_, part_})
        layout->addWidget(widget);
    range_->setParent(this);

    for (QComboBox* box : {layer_, metric_})
        connect(box, &QComboBox::currentIndexChanged, this, &LayerBar::announce);
    connect(part_, &QComboBox::currentIndexChanged, this, [this] { setScale(std::nullopt); });
    for (QLineEdit* edit : {low_, high_})
        connect(edit, &QLineEdit::editingFinished, this, &LayerBar::takeTypedRange);
    showControls();
}

void LayerBar::setCapture(const Case* found, const CaptureReport* report) {
    const QSignalBlocker quiet(layer_);
    const bool checked = found && found->memcheck && !found->memcheck->captures.empty();
    offer(*layer_, report && report->capture.expected, checked);
    if (checked && !showedMemcheck_)
        select(*layer_, LayerKind::Definedness);
    if (checked || !found)
        showedMemcheck_ = checked;
    isComplex_ = report && report->capture.value.dtype().kind() == DType::Kind::Complex;
    scale_.reset();
    setEnabled(report != nullptr);
    showControls();
}

LayerKind LayerBar::kind() const {
    return choiceIn(*layer_).kind;
}

bool LayerBar::isSideBySide() const {
    return choiceIn(*layer_).sideBySide;
}

bool LayerBar::isAgainstExpected() const {
    return choiceIn(*layer_).againstExpected;
}

void LayerBar::describe(HeatmapRequest& request) const {
    request.kind = kind();
    request.metric = static_cast<Metric>(metric_->currentIndex());
    request.part = isComplex_ ? static_cast<ComplexPart>(part_->currentIndex()) : ComplexPart::Real;
    request.scale = scale_;
}

void LayerBar::reset() {
    select(*layer_, LayerKind::Cause);
}

void LayerBar::cycleLayer() {
    layer_->setCurrentIndex((layer_->currentIndex() + 1) % layer_->count());
}

void LayerBar::cycleMetric(int steps) {
    if (kind() == LayerKind::Difference)
        metric_->setCurrentIndex((metric_->currentIndex() + steps + metric_->count()) % metric_->count());
    else
        select(*layer_, LayerKind::Difference);
}

void LayerBar::setScale(const std::optional<Scale>& scale) {
    scale_ = scale;
    if (kind() == LayerKind::Values)
        announce();
    else
        select(*layer_, LayerKind::Values);
}

void LayerBar::showScale(const Scale& scale) {
    scaleInUse_ = scale;
    low_->setText(QString::number(scale.low, 'g', 4));
    high_->setText(QString::number(scale.high, 'g', 4));
}

void LayerBar::takeTypedRange() {
    if (!low_->isModified() && !high_->isModified())
        return;
    bool lowIsNumber = false;
    bool highIsNumber = false;
    const double low = low_->text().toDouble(&lowIsNumber);
    const double high = high_->text().toDouble(&highIsNumber);
    if (lowIsNumber && highIsNumber && low < high && std::isfinite(high - low))
        setScale(Scale{low == -high ? Scale::Kind::Signed : Scale::Kind::Linear, low, high});
    else if (!low_->hasFocus() && !high_->hasFocus()) // Else the other limit may be about to follow.
        showScale(scaleInUse_);
}

void LayerBar::showControls() {
    metric_->setVisible(kind() == LayerKind::Difference);
    part_->setVisible(kind() == LayerKind::Values && isComplex_);
    range_->setVisible(kind() == LayerKind::Values);
}

void LayerBar::announce() {
    showControls();
    emit chosen();
}

} // namespace sleuth
