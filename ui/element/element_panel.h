#pragma once

#include "ui/state/selection.h"
#include "ui/support/latest_job.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace sleuth {

class BitsView;

/// The picked element in every run, and its bits in the run on show.
class ElementPanel : public QWidget {
public:
    explicit ElementPanel(Selection& selection);

private:
    struct ScannedRun {
        RunPtr run;
        DType dtype;
        /// Empty where the run has no such element.
        std::vector<std::byte> bytes;
        QString value;
        /// The bytes around it, as text and as a pointer.
        QString readings;
    };

    [[nodiscard]] static ScannedRun sight(const RunPtr& run, const Capture& capture, std::uint64_t element);
    void read();
    /// `undefined` holds the bits that memcheck calls so, if it has been asked.
    void fill(std::vector<ScannedRun> sightings, const std::vector<std::byte>& undefined = {});
    void copyRows() const;

    Selection& selection_;
    QLabel* title_;
    QTreeWidget* table_;
    QLabel* bitsTitle_;
    BitsView* bits_;
    QLabel* readings_;
    std::vector<ScannedRun> sightings_;
    LatestJob job_;
};

} // namespace sleuth
