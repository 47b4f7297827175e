#pragma once

#include <QHeaderView>

namespace sleuth {

/// Heads the overview: each column's own title, and under it a printer's name upright over each of a cell's squares.
class PrinterHeader : public QHeaderView {
public:
    /// In pixels, on both sides of a cell's squares.
    static constexpr int cellMargin = 6;

    PrinterHeader();

    [[nodiscard]] static int squareWidth(const QFontMetrics& metrics) { return metrics.height() + 2; }
    void setPrinters(const QStringList& names);

protected:
    [[nodiscard]] QSize sectionSizeFromContents(int section) const override;
    void paintSection(QPainter* painter, const QRect& box, int section) const override;

private:
    [[nodiscard]] QString titleOf(int section) const;

    QStringList printers_;
};

} // namespace sleuth
