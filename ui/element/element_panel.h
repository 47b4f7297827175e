#pragma once

#include "ui/element/element_rows.h"
#include "ui/state/selection.h"
#include "ui/support/latest_job.h"

#include <QWidget>

class QLabel;
class QScrollArea;
class QToolButton;
class QTreeWidget;

namespace sleuth {

class BitsView;

/// The values that the picked element takes in the runs. Its bits in the run on show unfold on request.
class ElementPanel : public QWidget {
public:
    explicit ElementPanel(Selection& selection);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Reading {
        QString title = "One element in every run";
        /// Among the marked cells.
        QString place;
        ElementValue shown;
        ElementValue reference;
        std::vector<ElementRow> rows;
        QString bytesInWords;
        /// The bits that memcheck calls so, if it has been asked.
        std::vector<std::byte> undefined;
    };

    void layOut();
    void read();
    void fill(Reading reading);
    void fitColumns();
    void fillBits();
    void unfoldBits(bool unfolded);
    void copyRows() const;

    Selection& selection_;
    QLabel* title_;
    QLabel* place_;
    QToolButton* unfold_;
    QTreeWidget* table_;
    QScrollArea* details_;
    QLabel* bitsTitle_;
    BitsView* bits_;
    QLabel* readings_;
    Reading reading_;
    /// Unset until the user has folded or unfolded the bits.
    std::optional<bool> wantsBits_;
    LatestJob job_;
};

} // namespace sleuth
