#pragma once

#include "core/present/heatmap/heatmap.h"
#include "ui/heatmap/shade_style.h"

#include <QWidget>

#include <functional>

namespace sleuth {

/// Explains every colour and glyph that a heatmap uses. Wraps into as many lines as it needs.
class Legend : public QWidget {
public:
    /// Asked at each painting, since the theme may change.
    using Swatch = std::function<ShadeStyle(const QPalette&)>;

    Legend();

    /// Against the expected answer, cells that are the same need only be within its tolerance.
    void explain(const Heatmap& heatmap, bool againstExpected);
    /// For colours that are not those of a tensor.
    void list(const std::vector<Swatch>& swatches);

    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Entry {
        enum class Sample { Swatch, Bar, Outline };

        Sample sample = Sample::Swatch;
        Swatch swatch;
        QString before;
        QString after;
        QString tip;
    };

    void announce();
    [[nodiscard]] std::vector<QRect> place(int width) const;

    std::vector<Entry> entries_;
    Scale scale_;
};

} // namespace sleuth
