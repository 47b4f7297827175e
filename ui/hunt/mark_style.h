#pragma once

#include "core/hunt/view/marks.h"
#include "ui/heatmap/shade_style.h"

namespace sleuth {

/// Findings keep their colours in every theme.
[[nodiscard]] ShadeStyle styleOf(HuntMark mark, const QPalette& palette);

} // namespace sleuth
