#pragma once

#include "core/model/case.h"
#include "core/present/heatmap/shade.h"

namespace sleuth {

/// Of the stored values. A complex one counts once, as NaN if either part is.
struct Census {
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;

    bool operator==(const Census&) const = default;
};

[[nodiscard]] Census takeCensus(const TensorValue& value);

/// "printed at repro.py:12", "left at the end".
[[nodiscard]] std::string howCaptured(const Capture& capture);

/// That of its worst cause; else Noted or NoFinding.
[[nodiscard]] Shade worstShade(const CaptureReport& report);

} // namespace sleuth
