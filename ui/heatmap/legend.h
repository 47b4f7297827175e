#pragma once

#include "core/view/heatmap.h"

#include <QWidget>

namespace sleuth {

/// Explains every colour and glyph that a heatmap uses. Wraps into as many lines as it needs.
class Legend : public QWidget {
public:
    Legend();

    /// Against the expected answer, cells that are the same need only be within its tolerance.
    void explain(const Heatmap& heatmap, bool againstExpected);

    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Entry {
        enum class Sample { Swatch, Bar, Outline };

        Sample sample = Sample::Swatch;
        Shade shade = Shade::Gap;
        QString before;
        QString after;
    };

    [[nodiscard]] std::vector<QRect> place(int width) const;

    std::vector<Entry> entries_;
    Scale scale_;
};

} // namespace sleuth
