#pragma once

#include "core/present/heatmap/picture.h"

namespace sleuth {

using CasePtr = std::shared_ptr<const Case>;

enum class LayerKind { Cause, Spread, Values, Difference, Definedness };

/// Everything that decides what a heatmap shows. It keeps what it points to alive, so a worker can take a copy.
struct HeatmapRequest {
    CasePtr found;
    const CaptureReport* report = nullptr;
    Arrangement arrangement;
    LayerKind kind = LayerKind::Cause;
    RunPtr run;
    RunPtr reference;
    Metric metric = Metric::Absolute;
    ComplexPart part = ComplexPart::Real;
    /// For values. Unset, it fits the reference run, where garbage cannot swamp it.
    std::optional<Scale> scale;
};

struct Heatmap {
    std::shared_ptr<const Picture> picture;
    /// The causes on the same grid. Null if this run gave the capture another shape, so that indices do not carry over.
    std::shared_ptr<const Picture> causes;
    /// What is shown, and what to beware of.
    std::string caption;
    /// Set if the capture is a column of a table whose rows have labels.
    std::shared_ptr<const Capture> column;
};

/// The run's own capture of that name if its rows have labels, since garbage may have sorted them another way.
[[nodiscard]] const Capture& withLabelsOf(const Run& run, const Capture& capture);

/// `chosen`, except that a short column of a table runs down the rows, each beside its label.
[[nodiscard]] Arrangement arrangementOf(const Capture& capture, const Arrangement& chosen);

/// May read every element. Throws if there is nothing to draw, with the reason as a clause for the user.
[[nodiscard]] Heatmap makeHeatmap(const HeatmapRequest& request, const std::stop_token& stop = {});

/// By number. Of the runs that only served a search, those that a finding takes as its example.
[[nodiscard]] std::vector<RunPtr> comparableRuns(const Case& found);

/// Null unless memcheck checked the capture, and in the shape that the report shows.
[[nodiscard]] const Definedness* definednessOf(const Case& found, const CaptureReport& report);

/// The elements of all findings and notes, and those that memcheck calls undefined.
[[nodiscard]] ElementSet suspectElements(const Case& found, const CaptureReport& report);

/// The suspect after or before an element, going round at the ends. Nothing if there are none.
[[nodiscard]] std::optional<std::uint64_t> nextSuspect(const ElementSet& suspects, std::optional<std::uint64_t> from,
                                                       bool backwards);

/// "2 of 3 marked cells", or "3 marked cells" if the element is none of them. Empty if there are none.
[[nodiscard]] std::string placeAmongSuspects(const ElementSet& suspects, std::uint64_t element);

/// "run 3 (2 threads)".
[[nodiscard]] std::string runLabel(const Run& run);

} // namespace sleuth
