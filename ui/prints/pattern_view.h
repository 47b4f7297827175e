#pragma once

#include "core/prints/sparse_check.h"

#include <QWidget>

namespace sleuth {

/// A small picture of where a sparse tensor stores values.
class PatternView : public QWidget {
public:
    /// Cells each way, which is also its size in pixels.
    static constexpr int mostCells = 90;

    PatternView();

    /// Hidden without one.
    void setPattern(std::optional<SparsePattern> pattern);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    SparsePattern pattern_;
};

} // namespace sleuth
