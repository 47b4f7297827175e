#include "ui/heatmap/slice_bar.h"

#include <QActionGroup>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QSlider>
#include <QSpinBox>
#include <QStyle>

namespace sleuth {
namespace {

using On = AxisPlace::On;

constexpr std::uint64_t mostMarks = 400;

/// Has a mark under each slice that holds a suspect.
class MarkedSlider : public QSlider {
public:
    explicit MarkedSlider(std::vector<bool> marks) : QSlider(Qt::Horizontal), marks_(std::move(marks)) {
        setMinimumHeight(sizeHint().height() + 2 * markHeight);
        setToolTip("Choose a slice ([ and ]). A mark under the slider shows a slice with a finding.");
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        QSlider::paintEvent(event);
        QPainter painter(this);
        const double handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
        const double pitch = (width() - handle) / static_cast<double>(marks_.size() - 1);
        for (std::size_t mark = 0; mark < marks_.size(); ++mark)
            if (marks_[mark])
                painter.fillRect(
                    QRectF(handle / 2 + pitch * static_cast<double>(mark) - 2, height() - markHeight, 4, markHeight),
                    palette().text());
    }

private:
    static constexpr int markHeight = 5;

    std::vector<bool> marks_;
};

} // namespace

SliceBar::SliceBar() : menu_(new QMenu("&Axes", this)) {
    setLayout(new QVBoxLayout);
    layout()->setContentsMargins(0, 0, 0, 0);
    menu_->setObjectName("axes");
    connect(menu_, &QMenu::aboutToShow, this, &SliceBar::fillMenu);
    rebuild();
}

void SliceBar::setTensor(const Shape& shape, const ElementSet& suspects) {
    if (shape != shape_)
        arrangement_ = defaultArrangement(shape);
    shape_ = shape;
    affected_.clear();
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        affected_.push_back(affectedSlices(shape, axis, suspects, std::min(shape[axis], mostMarks)));
    rebuild();
}

bool SliceBar::bringIntoView(std::uint64_t element) {
    Arrangement moved = slicedAt(arrangement_, shape_, element);
    if (moved == arrangement_)
        return false;
    arrangement_ = std::move(moved);
    rebuild();
    return true;
}

void SliceBar::step(int slices) {
    if (innermost_)
        innermost_->setValue(innermost_->value() + slices);
}

void SliceBar::rebuild() {
    delete sliders_;
    sliders_ = new QWidget;
    innermost_ = nullptr;
    auto* grid = new QGridLayout(sliders_);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setVerticalSpacing(2);
    for (std::size_t axis = 0; axis < shape_.size(); ++axis)
        if (arrangement_[axis].on == On::Slider && shape_[axis] > 1)
            addSlider(*grid, axis);
    layout()->addWidget(sliders_);
    setVisible(innermost_ != nullptr);
    menu_->menuAction()->setEnabled(shape_.size() > 1);
}

void SliceBar::addSlider(QGridLayout& layout, std::size_t axis) {
    const auto last = static_cast<int>(std::min<std::uint64_t>(shape_[axis] - 1, std::numeric_limits<int>::max()));
    auto* slider = new MarkedSlider(affected_[axis]);
    auto* number = new QSpinBox;
    number->setObjectName(QString("slice%1").arg(axis));
    number->setToolTip("The index along this axis that the heatmap shows");
    slider->setRange(0, last);
    number->setRange(0, last);
    number->setValue(static_cast<int>(std::min<std::uint64_t>(arrangement_[axis].at, last)));
    slider->setValue(number->value());
    connect(slider, &QSlider::valueChanged, number, &QSpinBox::setValue);
    connect(number, &QSpinBox::valueChanged, this, [this, slider, axis](int slice) {
        slider->setValue(slice);
        arrangement_[axis].at = static_cast<std::uint64_t>(slice);
        emit arranged();
    });
    const int row = layout.rowCount();
    layout.addWidget(new QLabel(QString("axis %1").arg(axis)), row, 0);
    layout.addWidget(slider, row, 1);
    layout.addWidget(number, row, 2);
    innermost_ = number;
}

void SliceBar::fillMenu() {
    qDeleteAll(menu_->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
        QMenu* places = menu_->addMenu(QString("Axis %1 (size %2)").arg(axis).arg(shape_[axis]));
        auto* group = new QActionGroup(places);
        for (const auto& [on, text] :
             {std::pair(On::Rows, "Down the rows"), {On::Columns, "Across the columns"}, {On::Slider, "On a slider"}}) {
            QAction* action = group->addAction(places->addAction(text, this, [this, axis, place = on] {
                arrangement_[axis] = {place, 0};
                rebuild();
                emit arranged();
            }));
            action->setCheckable(true);
            action->setChecked(arrangement_[axis].on == on);
        }
    }
}

} // namespace sleuth
