#pragma once

#include "core/model/case.h"
#include "core/present/heatmap/shade.h"

namespace sleuth {

/// One capture, for a page from `htmlPage`: a map of causes over the whole tensor, memcheck's map, and the values in
/// the runs that tell most, around the first suspect element. Values show on hover. The size is bounded whatever the
/// tensor's, and a cell that stands for many elements shows the worst.
[[nodiscard]] std::string heatmapsHtml(const Case& found, const CaptureReport& report);

/// The same, with the values of these runs.
[[nodiscard]] std::string heatmapsHtml(const Case& found, const CaptureReport& report, const std::vector<RunPtr>& runs);

/// A shade's colour with its glyph, as in a legend.
[[nodiscard]] std::string swatchHtml(Shade shade, const Scale& scale = {});

} // namespace sleuth
