#pragma once

#include "core/present/heatmap/grid.h"

#include <QWidget>

class QGridLayout;
class QMenu;
class QSpinBox;

namespace sleuth {

/// Holds the arrangement of a tensor's axes: a slider for each that is sliced, and a menu to move them.
class SliceBar : public QWidget {
    Q_OBJECT
public:
    SliceBar();

    /// Keeps the arrangement if the shape is the same. Does not emit.
    void setTensor(const Shape& shape, const ElementSet& suspects);
    /// Moves the sliders to an element, and says whether any moved. Does not emit.
    bool bringIntoView(std::uint64_t element);
    /// Steps the innermost slider.
    void step(int slices);

    [[nodiscard]] const Arrangement& arrangement() const { return arrangement_; }
    [[nodiscard]] QMenu* axesMenu() const { return menu_; }

Q_SIGNALS:
    void arranged();

private:
    void rebuild();
    void addSlider(QGridLayout& layout, std::size_t axis);
    void fillMenu();

    Shape shape_;
    /// For each axis, which stretches of it hold a suspect.
    std::vector<std::vector<bool>> affected_;
    Arrangement arrangement_;
    QWidget* sliders_ = nullptr;
    QSpinBox* innermost_ = nullptr;
    QMenu* menu_;
};

} // namespace sleuth
