#pragma once

#include "core/prints/sheet.h"

#include <QWidget>

class QLabel;
class QTableWidget;

namespace sleuth {

class KeyRow;
class PrinterHeader;
class RichLabel;

/// Many captures as a grid, each with one square for each printer, coloured by its worst loss. Above it, the same in
/// words.
class OverviewView : public QWidget {
    Q_OBJECT
public:
    OverviewView();

    /// `remark` says what was left out.
    void showSheets(std::span<const PrintSheet> sheets, const QString& remark);

Q_SIGNALS:
    void captureChosen(const QString& name);

private:
    RichLabel* news_;
    QLabel* caption_;
    PrinterHeader* printers_;
    QTableWidget* table_;
    KeyRow* key_;
};

} // namespace sleuth
