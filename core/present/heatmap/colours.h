#pragma once

#include "core/present/heatmap/shade.h"

#include <string>

namespace sleuth {

/// 0xRRGGBB.
using Colour = std::uint32_t;

/// Every shade off the colour bar has a glyph and a name, so that colour is never the only sign.
struct ShadeLook {
    /// Unset for a neutral shade, which follows the theme.
    std::optional<Colour> fill;
    std::string glyph;
    std::string name;
    /// Unset where black or white will do.
    std::optional<Colour> ink;
};

[[nodiscard]] ShadeLook lookOf(Shade shade, const Scale& scale);

/// What it says of a cell, in a sentence or two. Empty for a step of the colour bar.
[[nodiscard]] std::string explainShade(Shade shade);

/// The colour bar, from 0 to 1: blue to red if it is signed, else viridis.
[[nodiscard]] Colour colourOnBar(const Scale& scale, double place);

} // namespace sleuth
