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
};

constexpr std::array layerChoices{
    LayerChoice{"Cause", LayerKind::Cause},           LayerChoice{"Runs that differ", LayerKind::Spread},
    LayerChoice{"Values", LayerKind::Values},         LayerChoice{"Side by side", LayerKind::Values, true},
    LayerChoice{"Difference", LayerKind::Difference}, LayerChoice{"Memcheck", LayerKind::Definedness}};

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
    edit->setMaximumWidth(76);
    edit->setToolTip("The range of the colours. N fits it to the run on show, R to the reference run.");
    return edit;
}

void select(QComboBox& box, LayerKind kind) {
    box.setCurrentIndex(
        static_cast<int>(std::ranges::find(layerChoices, kind, &LayerChoice::kind) - layerChoices.begin()));
}

} // namespace

LayerBar::LayerBar()
    : layer_(choices("layer", {}, "What the colours mean (L)")),
      metric_(choices("metric", {"Bits", "Absolute", "Relative", "ULP"},
                      "How the difference is measured (Ctrl+Left, Ctrl+Right). ULP counts representable numbers.")),
      part_(choices("part", {"Real", "Imaginary", "Magnitude", "Phase"}, "Which part of a complex number is coloured")),
      low_(limit("low")), high_(limit("high")), range_(new QWidget) {
    for (const LayerChoice& choice : layerChoices)
        if (choice.kind != LayerKind::Definedness)
            layer_->addItem(choice.text);
    metric_->setCurrentIndex(static_cast<int>(Metric::Absolute));
    auto* range = new QHBoxLayout(range_);
    auto* layout = new QHBoxLayout(this);
    for (QHBoxLayout* each : {range, layout}) {
        each->setContentsMargins(0, 0, 0, 0);
        each->setSpacing(4);
    }
    for (QWidget* widget : std::initializer_list<QWidget*>{new QLabel(" from"), low_, new QLabel("to"), high_})
        range->addWidget(widget);
    for (QWidget* widget : std::initializer_list<QWidget*>{new QLabel("Show"), layer_, metric_, part_, range_})
        layout->addWidget(widget);
    layout->addStretch();

    for (QComboBox* box : {layer_, metric_})
        connect(box, &QComboBox::currentIndexChanged, this, &LayerBar::announce);
    connect(part_, &QComboBox::currentIndexChanged, this, [this] { setScale(std::nullopt); });
    for (QLineEdit* edit : {low_, high_})
        connect(edit, &QLineEdit::editingFinished, this, &LayerBar::takeTypedRange);
    showControls();
}

void LayerBar::setCapture(const Case* found, const CaptureReport* report) {
    const QSignalBlocker quiet(layer_);
    const int memcheckRow = layer_->findText(layerChoices.back().text);
    const bool checked = found && found->memcheck && !found->memcheck->captures.empty();
    if (checked && memcheckRow < 0) {
        layer_->addItem(layerChoices.back().text);
        select(*layer_, LayerKind::Definedness);
    } else if (!checked && memcheckRow >= 0) {
        if (kind() == LayerKind::Definedness)
            select(*layer_, LayerKind::Cause);
        layer_->removeItem(memcheckRow);
    }
    isComplex_ = report && report->capture.value.dtype().kind() == DType::Kind::Complex;
    scale_.reset();
    setEnabled(report != nullptr);
    showControls();
}

LayerKind LayerBar::kind() const {
    return layerChoices.at(static_cast<std::size_t>(layer_->currentIndex())).kind;
}

bool LayerBar::isSideBySide() const {
    return layerChoices.at(static_cast<std::size_t>(layer_->currentIndex())).sideBySide;
}

void LayerBar::describe(HeatmapRequest& request) const {
    request.kind = kind();
    request.metric = static_cast<Metric>(metric_->currentIndex());
    request.part = isComplex_ ? static_cast<ComplexPart>(part_->currentIndex()) : ComplexPart::Real;
    request.scale = scale_;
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
