#pragma once

#include "core/present/heatmap/heatmap.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace sleuth {

/// Chooses what the colours mean. Shows only the controls that the layer and the dtype have a use for.
class LayerBar : public QWidget {
    Q_OBJECT
public:
    LayerBar();

    /// Forgets the range. Does not emit.
    void setCapture(const Case* found, const CaptureReport* report);
    /// Sets the layer, the metric, the part and the scale.
    void describe(HeatmapRequest& request) const;
    [[nodiscard]] bool isSideBySide() const;
    [[nodiscard]] bool showsValues() const { return kind() == LayerKind::Values; }
    /// The expected answer then takes the reference run's place.
    [[nodiscard]] bool isAgainstExpected() const;

    /// For the owner to place, beside the histogram.
    [[nodiscard]] QWidget* rangeFields() const { return range_; }

    void reset();
    void cycleLayer();
    void cycleMetric(int steps);
    /// Goes to a layer of values. Without a scale, the range fits the reference run.
    void setScale(const std::optional<Scale>& scale);
    /// Tells the user the range that is in use.
    void showScale(const Scale& scale);

Q_SIGNALS:
    void chosen();

private:
    [[nodiscard]] LayerKind kind() const;
    void showControls();
    void announce();
    void takeTypedRange();

    QComboBox* layer_;
    QComboBox* metric_;
    QComboBox* part_;
    QLineEdit* low_;
    QLineEdit* high_;
    QWidget* range_;
    std::optional<Scale> scale_;
    Scale scaleInUse_;
    bool isComplex_ = false;
    /// Memcheck's layer comes up by itself once for each case, and not again after a timeline's step.
    bool showedMemcheck_ = false;
};

} // namespace sleuth
