#pragma once

#include "core/hunt/run_hunt.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QSpinBox;

namespace sleuth {

/// The options of `tensorsleuth hunt`, as controls.
class HuntForm : public QWidget {
    Q_OBJECT
public:
    HuntForm();

    void take(const HuntSettings& settings);
    /// Without an interpreter or a folder.
    [[nodiscard]] HuntRequest request() const;

Q_SIGNALS:
    /// Return was pressed in a field.
    void submitted();

private:
    QLineEdit* operators_;
    QLineEdit* skipped_;
    QLineEdit* dtypes_;
    QLineEdit* calls_;
    QCheckBox* edgeCases_;
    QSpinBox* budget_;
    QLineEdit* seed_;
};

} // namespace sleuth
