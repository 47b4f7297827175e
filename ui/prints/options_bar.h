#pragma once

#include "core/prints/printer.h"

#include <QWidget>

class QComboBox;
class QMenu;
class QSpinBox;

namespace sleuth {

/// Chooses the printers, further interpreters, and the print options.
class PrintOptionsBar : public QWidget {
    Q_OBJECT
public:
    /// `leading` stands at the beginning of its first row.
    explicit PrintOptionsBar(QWidget* leading);

    [[nodiscard]] PrintOptions options() const;
    [[nodiscard]] std::vector<Printer> printers() const;
    [[nodiscard]] std::vector<std::string> furtherPythons() const;

Q_SIGNALS:
    void changed();

private:
    QSpinBox* makeField(const QString& name, const QString& tip, int least, int usual, int most);
    void addPython(const QString& python, const QString& label);

    QMenu* columns_;
    std::vector<QAction*> printers_;
    std::vector<QAction*> pythons_;
    QSpinBox* precision_;
    QSpinBox* threshold_;
    QSpinBox* edgeItems_;
    QSpinBox* lineWidth_;
    QComboBox* scientific_;
};

} // namespace sleuth
