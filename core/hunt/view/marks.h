#pragma once

#include "core/hunt/hunt.h"
#include "core/present/heatmap/colours.h"

namespace sleuth {

/// How a hunt's cell is drawn. The greater wins where cells share a pixel, so nothing untested hides behind a quiet
/// one.
enum class HuntMark : std::uint8_t {
    NoCell, ///< The operator does not support the dtype.
    NoSamples,
    Quiet,
    Pending,
    Untested,
    Doubtful,
    Hang,
    Crash,
    UseAfterFree,
    OutOfBounds,
    Uninitialized,
};

/// A hit or a doubt.
[[nodiscard]] constexpr bool isFinding(HuntMark mark) {
    return mark >= HuntMark::Doubtful;
}

[[nodiscard]] HuntMark markOf(const Hit& hit);
[[nodiscard]] HuntMark markOf(const Hunt& hunt, const Cell& cell);

/// The worst first.
[[nodiscard]] std::vector<const Hit*> hitsOf(const Hunt& hunt, const Cell& cell);

struct HuntMarkLook {
    /// Unset for the colour of the theme's text.
    std::optional<Colour> colour;
    /// How much of the colour covers the theme's background. Findings alone have all of it.
    double strength = 1;
    std::string glyph;
    std::string name;
};

[[nodiscard]] HuntMarkLook lookOf(HuntMark mark);

} // namespace sleuth
